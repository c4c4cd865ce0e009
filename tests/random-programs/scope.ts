/** Writes the expressions and statements of one method body, within a budget of work that makes it end soon. */

import { ARRAYS, FORMS, LITERALS, nameOf, SIMPLE_STATEMENTS, type Type, TYPE_WEIGHTS } from "./grammar.ts";
import type { Random } from "./random.ts";

export interface Variable {
  name: string;
  type: Type;
  assignable: boolean;
}

export interface Method {
  name: string;
  result: Type;
  parameters: Type[];
  /** An estimate of the operations in one call. */
  cost: number;
}

/** The program goes through this many, each bringing new receivers and new rare paths. */
export const PHASES = 8;

const PLACEHOLDER = /\$(place:)?(\w+(?:\[\])?)|\{([^{} ]+,[^{} ]+)\}/g;
const CAUGHT = [
  "RuntimeException",
  "RuntimeException",
  "Failure",
  "ArithmeticException | NullPointerException",
  "IndexOutOfBoundsException",
  "ClassCastException | ArrayStoreException",
  "RuntimeException | LinkageError",
];

export class Scope {
  /** The estimate for what has been written so far. */
  cost = 0;
  readonly #random: Random;
  readonly #callable: readonly Method[];
  readonly #result: Type;
  readonly #budget: number;
  #variables: Variable[];
  #loops: { label: string; counter: string }[] = [];
  /** How many times the present statement may run in one call. */
  #repeats = 1;
  #names = 0;

  constructor(random: Random, callable: readonly Method[], parameters: Variable[], result: Type, budget: number) {
    this.#random = random;
    this.#callable = callable;
    this.#variables = [...parameters];
    this.#result = result;
    this.#budget = budget;
  }

  /** Statements, then a return. */
  body(statements: number, depth: number): string[] {
    const lines = Array.from({ length: statements }, () => this.#statement(depth)).flat();
    const observed = this.#variables.filter(() => this.#random.chance(0.5)).map(({ name }) => `mix(${name});`);
    return [...lines, ...observed, `return ${this.expression(this.#result, 2)};`];
  }

  expression(type: Type, depth: number): string {
    const random = this.#random;
    this.cost += this.#repeats;
    if (depth <= 0 || random.chance(0.2)) return this.#leaf(type);
    const affordable = this.#callable.filter(({ result, cost }) => result === type && this.#affords(cost));
    return random.weighted<() => string>([
      [28, () => this.#expand(random.weighted(FORMS[type]), depth - 1)],
      [2, () => this.#expand(`($boolean ? $${type} : $${type})`, depth - 1)],
      [1, () => this.#expand(`($place:${type} = $${type})`, depth - 1)],
      [5, () => this.#place(type, depth - 1)],
      [affordable.length > 0 ? 6 : 0, () => this.call(random.pick(affordable), depth - 1)],
    ])();
  }

  call(method: Method, depth: number): string {
    this.cost += method.cost * this.#repeats;
    return `${method.name}(${method.parameters.map((type) => this.expression(type, depth)).join(", ")})`;
  }

  #affords(cost: number): boolean {
    return this.cost + cost * this.#repeats <= this.#budget;
  }

  #expand(template: string, depth: number): string {
    const random = this.#random;
    return template.replace(PLACEHOLDER, (_, place?: string, name?: string, choices?: string) => {
      if (choices) return random.pick(choices.split(","));
      if (name === "index") return this.#index(depth);
      if (name === "rare") return this.#rare();
      if (name === "small") return `(${this.expression("int", 0)} & 3)`;
      if (place) return this.#place(name as Type, depth);
      const expression = this.expression(name as Type, depth);
      // `new int[n][i]` would be a matrix.
      return expression.startsWith("new ") ? `(${expression})` : expression;
    });
  }

  #leaf(type: Type): string {
    const random = this.#random;
    const variables = this.#variables.filter((variable) => variable.type === type);
    const literals = LITERALS[type];
    return random.weighted<() => string>([
      [variables.length > 0 ? 12 : 0, () => random.pick(variables).name],
      [literals ? 4 : 0, () => random.pick(literals ?? [])],
      [type === "int" ? 1 : 0, () => `(${random.bits() | 0})`],
      [2, () => `${nameOf(type)}Static`],
      [1, () => `${nameOf(type)}Final`],
    ])();
  }

  #place(type: Type, depth: number): string {
    const random = this.#random;
    const variables = this.#variables.filter((variable) => variable.type === type && variable.assignable);
    const hasArray = (ARRAYS as readonly string[]).includes(`${type}[]`);
    return random.weighted<() => string>([
      [variables.length > 0 ? 6 : 0, () => random.pick(variables).name],
      [1, () => `${nameOf(type)}Static`],
      [3, () => this.#expand(`$Node.${nameOf(type)}Field`, Math.min(depth, 1))],
      [hasArray ? 3 : 0, () => this.#expand(`$${type}[][$index]`, Math.min(depth, 1))],
    ])();
  }

  /** Arrays mostly have eight elements or more, so most indices fit until a late phase. */
  #index(depth: number): string {
    const random = this.#random;
    const counter = () => random.pick(this.#loops).counter;
    return random.weighted<() => string>([
      [8, () => this.#expand("$int & 7", depth)],
      [4, () => String(random.between(0, 7))],
      [this.#loops.length > 0 ? 6 : 0, () => `${counter()} & 7`],
      [this.#loops.length > 0 ? 1 : 0, () => `${counter()} % 8 + (${this.#rare()} ? ${random.pick([-1, 1, 9])} : 0)`],
      [1, () => this.#expand("$rare ? $int : 2", depth)],
    ])();
  }

  /** False while the JIT gathers its profile, and true now and then afterwards. */
  #rare(): string {
    const random = this.#random;
    const phase = `phase ${random.pick([">=", "=="])} ${random.between(2, PHASES - 1)}`;
    return `(${phase} && (tick & ${random.pick([3, 15, 63])}) == ${random.between(0, 3)})`;
  }

  #newName(prefix: string): string {
    return `${prefix}${this.#names++}`;
  }

  #block(depth: number, declared: Variable[] = []): string[] {
    const outer = this.#variables;
    this.#variables = [...outer, ...declared];
    const lines = this.#random.times(1, 3, () => this.#statement(depth - 1)).flat();
    this.#variables = outer;
    return lines.map((line) => `    ${line}`);
  }

  #statement(depth: number): string[] {
    const random = this.#random;
    const type = random.weighted(TYPE_WEIGHTS);
    const line = (template: string) => [this.#expand(template, random.between(1, 3))];
    const nests = Number(depth > 0 && this.#affords(20));
    const affordable = this.#callable.filter(({ cost }) => this.#affords(cost));
    return random.weighted<() => string[]>([
      [14, () => this.#declaration(type)],
      [12, () => line(`$place:${type} = $${type};`)],
      [20, () => line(random.weighted(SIMPLE_STATEMENTS))],
      [5, () => line(`mix($${type});`)],
      [affordable.length > 0 ? 5 : 0, () => [`mix(${this.call(random.pick(affordable), 1)});`]],
      [2, () => line(`if (${random.pick(["$rare", "$boolean && $boolean && $boolean"])}) return $${this.#result};`)],
      [this.#loops.length > 0 ? 4 : 0, () => line(`if ($boolean) {break,continue} ${random.pick(this.#loops).label};`)],
      [8 * nests, () => [...line("if ($boolean) {"), ...this.#block(depth), "} else {", ...this.#block(depth), "}"]],
      [3 * nests, () => [...line("if ($rare) {"), ...this.#block(depth), "}"]],
      [9 * nests, () => this.#countedLoop(depth)],
      [3 * nests, () => this.#arrayLoop()],
      [4 * nests, () => this.#switch(depth)],
      [6 * nests, () => this.#try(depth)],
      [2 * nests, () => [...line("synchronized ($Node) {"), ...this.#block(depth), "}"]],
      [2 * nests, () => this.#lambda()],
      [2 * nests, () => this.#swap()],
    ])();
  }

  #declaration(type: Type): string[] {
    const [name, value] = [this.#newName("v"), this.expression(type, this.#random.between(1, 3))];
    this.#variables.push({ name, type, assignable: this.#random.chance(0.8) });
    return [`${type} ${name} = ${value};`];
  }

  /** In a loop, this makes phi nodes that depend on each other. */
  #swap(): string[] {
    const [first, second] = [this.#place("int", 0), this.#place("int", 0)];
    const saved = this.#newName("t");
    return [`int ${saved} = ${first};`, `${first} = ${second};`, `${second} = ${saved};`];
  }

  #countedLoop(depth: number): string[] {
    const random = this.#random;
    const trips = random.pick(
      [2, 3, 5, 8, 8, 20, 100, 3000].filter((count) => count === 2 || this.#affords(40 * count)),
    );
    const [label, i] = [this.#newName("loop"), this.#newName("i")];
    const limit = random.chance(0.6) ? trips : this.#expand(`Math.min(${trips}, $int & 0xfff)`, 0);
    const [head, tail] = random.weighted<[string, string]>([
      [6, [`${label}: for (int ${i} = 0; ${i} < ${limit}; ${i}++) {`, "}"]],
      [2, [`${label}: for (int ${i} = ${limit} - 1; ${i} >= 0; ${i}--) {`, "}"]],
      [1, [`${label}: for (int ${i} = 1; ${i} <= 3 * ${trips}; ${i} += 3) {`, "}"]],
      [1, [`${label}: for (int ${i} = Integer.MAX_VALUE - ${trips}; ${i} > 0; ${i}++) {`, "}"]],
      [1, [`int ${i} = 0; ${label}: do {`, `} while (++${i} < ${limit});`]],
      [1, [`int ${i} = ${limit}; ${label}: while (${i}-- > 0) {`, "}"]],
    ]);
    this.#loops.push({ label, counter: i });
    this.#repeats *= trips;
    const body = this.#block(depth, [{ name: i, type: "int", assignable: false }]);
    this.#repeats /= trips;
    this.#loops.pop();
    return [head, ...body, tail];
  }

  /** The loops whose range checks a compiler removes or hoists, with bounds that are sometimes off by one. */
  #arrayLoop(): string[] {
    const random = this.#random;
    const element = random.pick(["int", "int", "long", "byte", "char", "double"] as const);
    const [to, from, i] = [this.#newName("a"), this.#newName("a"), this.#newName("i")];
    const slip = () => (random.chance(0.3) ? `(${this.#rare()} ? 1 : 0)` : "0");
    const declaration = this.#expand(`${element}[] ${to} = $${element}[], ${from} = $${element}[];`, 1);
    const range = random.pick([
      `${i} = 0 - ${slip()}; ${i} < ${to}.length + ${slip()}; ${i}++`,
      `${i} = ${to}.length - 1 + ${slip()}; ${i} >= 0; ${i}--`,
      `${i} = 0; ${i} <= 7 + ${slip()}; ${i} += ${random.between(1, 2)}`,
    ]);
    const source = random.pick([
      `${to}[${i}]`,
      `${from}[${i} & 7]`,
      `${from}[${i} >> 1]`,
      `${to}[Math.max(${i} - 1, 0)]`,
    ]);
    this.#repeats *= 12;
    const update = this.#expand(`${to}[${i}] {+=,-=,*=} ${source} + $${element};`, 1);
    this.#repeats /= 12;
    return [declaration, `for (int ${range}) {`, `    ${update}`, "}"];
  }

  #switch(depth: number): string[] {
    const random = this.#random;
    const [selector, labels] = random.pick<[string, string[]]>([
      ["$int & 7", ["0", "1", "2", "3", "4", "5", "6"]],
      ["$int % 4", ["-3", "-2", "-1", "0", "1", "2"]],
      ["$int", ["0x80000000", "-1", "0", "1", "64", "65535", "0x7fffffff"]],
      ["0x7fffffff - $small", ["0x7ffffffd", "0x7ffffffe", "0x7fffffff", "0x7ffffffc"]],
      ["$String", LITERALS.String ?? []],
      ["Colour.ALL[$small]", ["RED", "GREEN", "BLUE"]],
    ]);
    const head = this.#expand(`switch (${selector}) {`, 2);
    const cases = [...labels.map((label) => `case ${label}`), "default"].filter(() => random.chance(0.6));
    const arms = cases.flatMap((label) => [
      `${label}: {`,
      ...this.#block(depth - 1),
      random.chance(0.7) ? "} break;" : "}",
    ]);
    return [head, ...arms, "}"];
  }

  #try(depth: number): string[] {
    const random = this.#random;
    const lines = ["try {", ...this.#block(depth), ...this.#block(depth)];
    const catches = random.chance(0.8);
    if (catches) {
      const name = this.#newName("e");
      lines.push(`} catch (${random.pick(CAUGHT)} ${name}) {`, `    caught(${name});`, ...this.#block(depth - 1));
      if (random.chance(0.15)) lines.push(`    throw ${name};`);
    }
    if (!catches || random.chance(0.3)) lines.push("} finally {", ...this.#block(1));
    return [...lines, "}"];
  }

  #lambda(): string[] {
    const [name, x, y, node] = [this.#newName("f"), this.#newName("x"), this.#newName("y"), this.#newName("n")];
    const lines = [`Node ${node} = ${this.expression("Node", 1)};`];
    const visible: Variable[] = [
      { name: x, type: "int", assignable: false },
      { name: y, type: "int", assignable: false },
      { name: node, type: "Node", assignable: false },
    ];
    // It may be stored and called from anywhere, so it calls nothing that could call it back.
    const body = new Scope(this.#random, [], visible, "int", 0).arithmetic(3);
    lines.push(`Op ${name} = (${x}, ${y}) -> ${node}.intField += ${body};`);
    this.#variables.push({ name, type: "Op", assignable: false });
    return lines;
  }

  /** An `int` expression that makes no call. */
  arithmetic(depth: number): string {
    if (depth === 0) return this.#leaf("int");
    const operator = this.#random.pick(["+", "-", "*", "^", "|", ">>", "<<", ">>>"]);
    return `(${this.arithmetic(depth - 1)} ${operator} ${this.arithmetic(this.#random.between(0, depth - 1))})`;
  }
}
