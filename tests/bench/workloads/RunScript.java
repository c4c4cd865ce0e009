import org.mozilla.javascript.Context;

/** Rhino compiles a script to classes and runs it. The argument scales the work. */
public class RunScript {
    private static final String SCRIPT = String.join("\n",
        "function tree(depth) { return depth == 0 ? null : { left: tree(depth - 1), right: tree(depth - 1) }; }",
        "function size(node) { return node ? 1 + size(node.left) + size(node.right) : 0; }",
        "function primes(limit) {",
        "  var composite = [], found = [];",
        "  for (var i = 2; i < limit; i++) {",
        "    if (composite[i]) continue;",
        "    found.push(i);",
        "    for (var j = i * i; j < limit; j += i) composite[j] = true;",
        "  }",
        "  return found;",
        "}",
        "var sum = 0;",
        "for (var round = 0; round < rounds; round++) {",
        "  var people = primes(2000 + round).map(function (p) { return { name: 'user' + (p * 7919 % 1000), age: p % 90 }; });",
        "  people.sort(function (a, b) { return a.age - b.age || (a.name < b.name ? -1 : a.name > b.name ? 1 : 0); });",
        "  var text = JSON.stringify(people).replace(/user(\\d)(\\d*)/g, function (all, a, b) { return b + a; });",
        "  sum = (sum * 31 + text.length + JSON.parse(text)[round % 100].age + size(tree(10))) % 1000000007;",
        "}",
        "String(sum);");

    public static void main(String[] args) {
        try (Context context = Context.enter()) {
            String script = "var rounds = " + args[0] + ";\n" + SCRIPT;
            Object sum = context.evaluateString(context.initStandardObjects(), script, "work.js", 1, null);
            System.out.println("checksum " + sum);
        }
    }
}
