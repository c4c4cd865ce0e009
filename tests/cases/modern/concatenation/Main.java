import java.util.*;

/** String concatenation of each type, in both codings, and the recipes that javac does not write. */
public class Main {
    static final String BOOTSTRAP = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;Ljava/lang/String;"
        + "[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;";

    record Noisy(String name, String text) {
        @Override public String toString() { System.out.print("<" + name + ">"); return text; }
    }

    enum Colour { RED, GREEN { @Override public String toString() { return "green"; } }, BLUE }
    record Mixed(boolean z, short s, long j, float f, Noisy noisy, int[] none, Colour colour) {}

    record Compared(String name) {
        @Override public boolean equals(Object other) { System.out.print("<" + name + ">"); return true; }
        @Override public int hashCode() { System.out.print("<" + name + ">"); return name.length(); }
    }

    record Pair(Compared left, Compared right) {}

    static void site(String label, String type, Object[] recipe, Object... operands) {
        Asm asm = new Asm(55, Asm.CLASS, "Gen", Asm.OBJECT);
        int bootstrap = asm.handle(6, 10, "java/lang/invoke/StringConcatFactory", "makeConcatWithConstants", BOOTSTRAP);
        int site = asm.dynamic("concat", type, bootstrap, Arrays.stream(recipe).mapToInt(asm::literal).toArray());
        StringBuilder code = new StringBuilder();
        for (int i = 0; i < operands.length; i++) code.append("aload " + i + "; ");
        asm.method(Asm.STATIC, "run" + type, 9, 9, code + "invokedynamic" + Asm.operand(site) + " 0 0; areturn");
        Try.kind(label, () -> new ByteLoader().put("Gen", asm.bytes()).call("Gen", "run", operands));
    }

    static String name(Colour colour) {
        return switch (colour) {
            case null -> "none";
            case RED -> "red";
            case Colour other when other.ordinal() == 2 -> "last";
            case Colour other -> "other " + other;
        };
    }

    static String size(Integer number, Character letter, String word) {
        return switch (number) { case 1, 100_000 -> "listed"; case Integer n when n < 0 -> "negative"; default -> "other"; }
            + switch (letter) { case 'a' -> " a"; case Character c when c > 'x' -> " late"; default -> " other"; }
            + switch (word) { case "one" -> " 1"; case String s when s.isEmpty() -> " empty"; case String s -> " " + s; };
    }

    public static void main(String[] args) {
        for (long j : new long[] {0, -1, 9, 10, -10, 999_999_999, 1_000_000_000, Integer.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE}) {
            System.out.println(j + " " + (int) j + " " + (short) j + " " + (byte) j + " " + (float) j + " " + (double) j + " " + (j < 0) + " \u20ac" + j + (j > 0));
        }
        for (char c : "\0a\u00ff\u0100\ud83d".toCharArray()) {
            String joined = "<" + c + ">";
            System.out.print(joined.equals(new String(new char[] {'<', c, '>'})) + " " + joined.hashCode() + " ");
        }
        String none = null, empty = "", text = "";
        for (int i = 0; i < 80; i++) text = text + (i == 70 ? "\u20ac" : "") + (char) ('0' + i) + empty;
        System.out.println(text + none + (Integer) null + 1.0f);
        boolean flag = args.length == 0;
        System.out.println((text + empty == text) + " " + ("" + flag == "true") + " " + (empty + empty == ""));
        int sum = 0;
        for (int i = 0; i < 30_000; i++) sum += ("key" + i + ':' + (long) i * i + (i % 1000 == 0 ? "\u20ac" : "")).hashCode();
        System.out.println(sum);
        String large = "x".repeat(3_000_000);
        System.out.println((large + large + '\u20ac').length());

        String object = "Ljava/lang/Object;", string = ")Ljava/lang/String;";
        site("objects", "(" + object + object + string, new Object[] {"\1-\1"}, new Noisy("a", "A"), new Noisy("b", null));
        site("char array", "([C" + string, new Object[] {"\1"}, (Object) null);
        site("no operands", "(" + string, new Object[] {"\2 and \2", "one", "two"});
        site("number constant", "(" + string, new Object[] {"\2", 5});
        site("as Object", "(" + object + ")" + object, new Object[] {"[\1]"}, 3);
        site("wrong result", "()Ljava/lang/Integer;", new Object[] {"1"});
        site("too few operands", "(" + string, new Object[] {"\1"});
        site("too many operands", "(" + object + string, new Object[] {""}, 1);
        site("too few constants", "(" + string, new Object[] {"\2"});
        site("too many constants", "(" + string, new Object[] {"", "x"});
        site("no recipe", "(" + string, new Object[] {});

        record Local() {}
        Mixed mixed = new Mixed(true, (short) -2, -1L << 40, -0f, new Noisy("n", null), null, null);
        System.out.println(mixed + " " + new Local() + " " + new Local().hashCode() + " " + new Local().equals(new Local()) + " " + mixed.equals(null));
        System.out.println(new Mixed(true, (short) -2, -1L << 40, -0f, null, null, null).hashCode() + " " + mixed.equals(new Mixed(true, (short) -2, -1L << 40, 0f, mixed.noisy(), null, null)));
        Pair pair = new Pair(new Compared("left"), new Compared("right"));
        System.out.println(pair.equals(new Pair(null, null)) + " " + pair.equals(pair) + " " + pair.hashCode());
        System.out.println(name(null) + " " + name(Colour.RED) + " " + name(Colour.GREEN) + " " + name(Colour.BLUE));
        System.out.println(size(100_000, 'a', "one") + ", " + size(-1, 'z', "") + ", " + size(2, 'b', "two"));
    }
}
