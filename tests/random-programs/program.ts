/**
 * A whole random program: fixed scaffolding, random methods that call the earlier ones, and a driver that calls each
 * often enough to have it compiled. Between phases the program breaks what a JIT may have assumed so far.
 * It prints a hash for each method and phase, so the first line that differs names the method at fault.
 */

import { ARRAYS, LITERALS, nameOf, PRIMITIVES, type Type, TYPE_WEIGHTS, TYPES } from "./grammar.ts";
import { Random } from "./random.ts";
import { type Method, PHASES, Scope, type Variable } from "./scope.ts";

const CALLS_PER_PHASE = 1000;
/** A phase calls a costly method fewer times, to stay within about this many operations. */
const WORK_PER_PHASE = 250_000;

const indent = (lines: string[], levels = 1) => lines.map((line) => "    ".repeat(levels) + line).join("\n");

export function randomProgram(seed: number): { className: string; source: string } {
  const random = new Random(seed);
  const methods: Method[] = [];
  const bodies = random
    .times(12, 16, () => (random.chance(0.15) ? recursiveMethod : plainMethod)(random, methods))
    .flat();
  const className = `Random${seed}`;
  const source = `import java.util.*;
import java.util.concurrent.atomic.AtomicLong;

public class ${className} {
${state(random)}
${receivers(random)}
${observers(className)}
${indent(bodies)}
${driver(random, methods)}
}
`;
  return { className, source };
}

function parametersOf(types: Type[]): { variables: Variable[]; declaration: string } {
  const variables = types.map((type, index) => ({ name: `p${index}`, type, assignable: true }));
  return { variables, declaration: variables.map(({ type, name }) => `${type} ${name}`).join(", ") };
}

function plainMethod(random: Random, methods: Method[]): string[] {
  const [name, result] = [`m${methods.length}`, random.weighted(TYPE_WEIGHTS)];
  const parameters: Type[] = ["int", ...random.times(0, 6, () => random.weighted(TYPE_WEIGHTS))];
  const { variables, declaration } = parametersOf(parameters);
  // Small enough to inline, ordinary, or long-running enough to be entered in a loop.
  const [statements, depth, budget] = random.weighted([
    [3, [1, 1, 60]],
    [6, [6, 3, 1500]],
    [1, [5, 3, 200_000]],
  ] as const);
  const scope = new Scope(random, methods, variables, result, budget);
  const body = scope.body(statements, depth);
  methods.push({ name, result, parameters, cost: scope.cost });
  return [
    `static ${random.chance(0.1) ? "synchronized " : ""}${result} ${name}(${declaration}) {`,
    indent(body),
    "}",
    "",
  ].flatMap((text) => text.split("\n"));
}

function recursiveMethod(random: Random, methods: Method[]): string[] {
  const [name, result] = [`m${methods.length}`, random.pick(["int", "long", "double"] as const)];
  const parameters: Type[] = ["int", "Node", result];
  const { variables, declaration } = parametersOf(parameters);
  const [depth, branches] = random.pick([
    [3, 2],
    [6, 1],
    [300, 1],
  ] as const);
  const scope = new Scope(random, methods, variables, result, 100);
  const descents = Array.from(
    { length: branches },
    () => `p2 += ${name}Down(depth - 1, ${parameters.map((type) => scope.expression(type, 1)).join(", ")});`,
  );
  const body = ["if (depth == 0) return p2;", ...descents, ...scope.body(2, 2)];
  methods.push({ name, result, parameters, cost: scope.cost * (branches === 1 ? depth : 2 ** depth) });
  return [
    `static ${result} ${name}(${declaration}) { return ${name}Down(${depth}, p0, p1, p2); }`,
    `static ${result} ${name}Down(int depth, ${declaration}) {`,
    ...body.map((line) => `    ${line}`),
    "}",
    "",
  ];
}

function initialValue(random: Random, type: Type): string {
  const literals = LITERALS[type];
  if (literals) return random.pick(literals);
  const elements = LITERALS[type.replace("[]", "") as Type];
  if (elements) return `{${random.times(8, 15, () => random.pick(elements)).join(", ")}}`;
  const others: Partial<Record<Type, string>> = {
    "Node[]": "nodes(3)",
    Node: "new Node(1)",
    Shape: "new Square(2)",
    Object: '"object"',
    Integer: "1000",
    Op: "adder(3)",
  };
  return others[type] as string;
}

function state(random: Random): string {
  // A node's fields start as the statics, so these must exist before the first node does.
  const ordered = [...TYPES.filter((type) => !type.startsWith("Node")), "Node", "Node[]"] as const;
  const statics = ordered.flatMap((type) => [
    `static ${type} ${nameOf(type)}Static = ${initialValue(random, type)};`,
    `static final ${type} ${nameOf(type)}Final = ${initialValue(random, type)};`,
  ]);
  const fields = TYPES.map((type) => {
    const start =
      type === "Node"
        ? " = this"
        : type === "Node[]"
          ? " = plainNodes"
          : LITERALS[type] && type !== "String"
            ? ""
            : ` = ${nameOf(type)}Final`;
    return `${type} ${nameOf(type)}Field${start};`;
  });
  return `    static int phase, tick;
    static long hash;
    static volatile long volatileLong;
    static Object escaped;
    static final Object[] ballast = new Object[1024];
    static final int[][] grid = new int[8][8];
    static final Map<Integer, Integer> map = new HashMap<>();
    static final AtomicLong counter = new AtomicLong();
    static final Node[] plainNodes = new Node[8];
    static final Shape[] shapes = new Shape[8];
    static final Op[] ops = new Op[8];
    static Node[] heavyNodes = plainNodes;
${indent(statics)}

    static class Node implements Cloneable {
        Node next;
${indent(fields, 2)}
        Node(int value) { intField = value; longField = value * 0x100000001L; doubleField = value / 4.0; }
        Node link(Node other) { next = other; return this; }
        Node nextOrSelf() { return next == null ? this : next; }
        int weigh(int x) { return intField + x; }
        synchronized int lockedWeigh(int x) { return weigh(x) + (Thread.holdsLock(this) ? 1 : 0); }
        int combine(int x, int y) { return intField = x * 31 + y; }
        Node copy() {
            try { return (Node) clone(); } catch (CloneNotSupportedException e) { throw new AssertionError(e); }
        }
    }
`;
}

function receivers(random: Random): string {
  const visible = (...names: string[]) => names.map((name): Variable => ({ name, type: "int", assignable: false }));
  const formula = (...names: string[]) => new Scope(random, [], visible(...names), "int", 0).arithmetic(2);
  const late = () => random.between(2, PHASES - 1);
  const shape = (name: string, parent: string, extra = "") =>
    `static class ${name} extends ${parent} { ${name}(int size) { super(size); } public int area(int x) { return ${formula("x", "size")}; } ${extra}}`;
  return `    interface Op { int apply(int x, int y); }
    interface Shape { int area(int x); int edge(int x); default int twice(int x) { return area(area(x)); } }
    abstract static class Polygon implements Shape {
        int size;
        Polygon(int size) { this.size = size; }
        public int edge(int x) { return size += x; }
    }
    ${shape("Square", "Polygon")}
    ${shape("Circle", "Polygon")}
    ${shape("Ring", "Circle", "public int edge(int x) { return super.edge(x) ^ intStatic++; } ")}
    ${shape("Star", "Square", "public int twice(int x) { return 100 / (x & 15); } ")}
    static class Heavy extends Node { Heavy(int value) { super(value); } int weigh(int x) { return intField = ${formula("x", "intField")}; } }
    static class Hollow extends Heavy { Hollow(int value) { super(value); } Node nextOrSelf() { return nodeStatic = this; } }
    enum Colour { RED, GREEN, BLUE, BLACK; static final Colour[] ALL = values(); }
    static class Failure extends RuntimeException {
        private static final long serialVersionUID = 1;
        Failure(int code) { super("failure " + code); }
    }
    static class Table { static final int[] VALUES = {${random.times(8, 8, () => random.bits() | 0).join(", ")}}; }
    static class Late { static int value = ++intStatic; }
    static class Later extends Late { static int value = intFinal + (intArrayFinal[0] = tick); }
    static class Broken { static int value = tick / (phase - phase); }

    /** Only this class names the late subclasses in code, so verifying the others does not load them. */
    static class Newcomers {
        static Object ring(int size) { return new Ring(size); }
        static Object star(int size) { return new Star(size); }
        static Object heavy(int value) { return new Heavy(value); }
        static Object hollow(int value) { return new Hollow(value); }
        static Object heavyNodes() { Object[] all = new Heavy[8]; Arrays.fill(all, heavy(9)); return all; }
    }

    static Shape newShape(int x) {
        if (phase >= ${late()} && (x & 7) == 1) return (Shape) Newcomers.ring(x);
        if (phase >= ${late()} && (x & 7) == 2) return (Shape) Newcomers.star(x);
        return phase >= ${random.between(0, 4)} && (x & 1) == 0 ? new Circle(x) : new Square(x);
    }

    static Node newNode(int x) {
        if (phase >= ${late()} && (x & 3) == 1) return (Node) Newcomers.heavy(x);
        if (phase >= ${late()} && (x & 7) == 2) return (Node) Newcomers.hollow(x);
        return new Node(x);
    }

    static Node[] nodes(int x) {
        Node[] all = new Node[8];
        Arrays.fill(all, newNode(x));
        all[x & 7] = newNode(x + 1);
        return all;
    }

    static Op adder(int z) { return (x, y) -> x + y + z; }

    /** Also called from deep inside compiled code, whose assumptions it breaks while that code is running. */
    static void changePhase() {
        for (int i = 0; i < 8; i++) {
            shapes[i] = newShape(i);
            plainNodes[i] = newNode(i);
            ops[i] = phase >= ${late()} && i < 2 ? (x, y) -> ${formula("x", "y")} : phase >= ${late()} && i < 4 ? (x, y) -> x / (y & 31) : adder(i);
        }
        if (phase >= ${late()}) heavyNodes = (Node[]) Newcomers.heavyNodes();
    }

    static int collectedIn;
    static void collectOnce() { if (collectedIn != phase) System.gc(); collectedIn = phase; }
    static String clip(String text) { return text.length() > 40 ? text.substring(text.length() - 20) : text; }
`;
}

function observers(className: string): string {
  const arrays = ARRAYS.filter((type) => type !== "Node[]").map(
    (type) => `if (value instanceof ${type}) mix(Arrays.hashCode((${type}) value));`,
  );
  const fields = PRIMITIVES.map((type) => `mix(node.${type}Field);`).join(" ");
  return `    static void mix(long value) { hash = (hash ^ value ^ hash >>> 29) * 0x100000001b3L; }
    static void mix(double value) { mix(Double.doubleToLongBits(value)); }
    static void mix(boolean value) { mix(value ? 1 : 2); }
    static void mix(Node node) { if (node != null) { ${fields} } }
    static void mix(Object value) {
        if (value instanceof Node) mix((Node) value);
        if (value instanceof Node[]) for (Node node : (Node[]) value) mix(node == null ? 0 : node.intField);
        if (value instanceof Polygon) mix(((Polygon) value).size);
        if (value instanceof String || value instanceof Number) mix(value.hashCode());
${indent(arrays, 2)}
    }

    static void caught(Throwable thrown) {
        mix(thrown.getClass().getName());
        if ((tick & 48) != 0) return;
        if (thrown instanceof RuntimeException && !(thrown instanceof ClassCastException)) mix(thrown.getMessage());
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (frame.getClassName().equals("${className}")) mix(frame.getLineNumber());
        }
    }
`;
}

function driver(random: Random, methods: Method[]): string {
  const loops = methods.map((method) => {
    const scope = new Scope(random, [], [{ name: "x", type: "int", assignable: false }], "int", 0);
    const calls = Math.max(2, Math.min(CALLS_PER_PHASE, Math.round(WORK_PER_PHASE / method.cost)));
    return `    static void drive_${method.name}() {
        repair();
        int failures = 0;
        for (tick = 0; tick < ${calls}; tick++) {
            int x = (tick & 4) == 0 ? tick : (int) (hash >> 20);
            try {
                mix(${scope.call(method, 1)});
            } catch (RuntimeException | LinkageError e) {
                caught(e);
                failures++;
                repair();
            }
        }
        observe();
        System.out.println("phase " + phase + " ${method.name} " + Long.toHexString(hash) + ", " + failures + " of ${calls} threw");
    }
`;
  });
  const references = TYPES.filter((type) => !(PRIMITIVES as readonly string[]).includes(type));
  const repairs = references.map((type) => {
    const name = nameOf(type);
    const isBroken = type.endsWith("[]") ? `${name}Static.length < 8` : `${name}Static == null`;
    return `if (${isBroken}) ${name}Static = ${name}Final;`;
  });
  return `${loops.join("\n")}
    /** Undoes what a rare path broke, or all that follows would fail in the same way. */
    static void repair() {
${indent(repairs, 2)}
        for (int i = 0; i < 8; i++) if (nodeArrayFinal[i] == null) nodeArrayFinal[i] = nodeFinal;
        if (!(Math.abs(doubleStatic) < 1e300)) doubleStatic = tick / 8.0;
        if (!(Math.abs(floatStatic) < 1e30f)) floatStatic = tick / 3f;
    }

    static void observe() {
${indent(
  TYPES.map((type) => `mix(${nameOf(type)}Static); mix(${nameOf(type)}Final);`),
  2,
)}
        mix(escaped); mix(volatileLong); mix(counter.get()); mix(map.hashCode()); mix(Arrays.deepHashCode(grid));
        mix(Thread.holdsLock(nodeFinal) || Thread.holdsLock(nodeStatic == null ? map : nodeStatic));
        for (Object kept : ballast) if (kept instanceof Node) mix(kept);
    }

    public static void main(String[] args) {
        for (phase = 0; phase < ${PHASES}; phase++) {
            if (phase % 2 == 0) changePhase();
${indent(
  methods.map(({ name }) => `drive_${name}();`),
  3,
)}
        }
    }`;
}
