/**
 * The expressions of random programs, as templates. `$type` stands for any expression of that type, `$place:type` for
 * something assignable, `{a,b}` for one of the words, and `$index`, `$rare` and `$small` for what `Scope` makes of them.
 *
 * Every form has one right result on any JVM: no identity hash, no NaN's sign or payload, no inexact library function.
 */

export const PRIMITIVES = ["int", "long", "float", "double", "byte", "short", "char", "boolean"] as const;
export const ARRAYS = ["int[]", "long[]", "float[]", "double[]", "byte[]", "short[]", "char[]", "Node[]"] as const;
export const TYPES = [...PRIMITIVES, ...ARRAYS, "Node", "Shape", "String", "Object", "Integer", "Op"] as const;

export type Type = (typeof TYPES)[number];

/** How often each is picked for a variable, parameter or result. */
export const TYPE_WEIGHTS = TYPES.map((type) => {
  const weights: Partial<Record<Type, number>> = {
    int: 16,
    long: 7,
    double: 4,
    float: 2,
    Node: 6,
    Shape: 3,
    "int[]": 4,
  };
  return [weights[type] ?? 1, type] as const;
});

/** `intArray` for `int[]`: part of the name of each static and field of that type. */
export const nameOf = (type: Type): string =>
  type
    .replace("[]", "Array")
    .replace("Integer", "box")
    .replace(/^./, (c) => c.toLowerCase());

const words = (text: string) => text.split(" ");

export const LITERALS: Partial<Record<Type, string[]>> = {
  int: words(
    "0 1 (-1) 2 3 4 7 8 10 31 32 33 63 64 127 128 255 256 (-128) (-7) 32767 65535 65536 0x40000000 0x7fffffff 0x80000000",
  ),
  long: words(
    "0L 1L (-1L) 2L 10L 63L 64L 0x7fffffffL 0x80000000L 0xffffffffL 0x100000000L (-0x80000001L) 1000000007L " +
      "0x20000000000001L Long.MAX_VALUE Long.MIN_VALUE",
  ),
  float: words(
    "0f (-0f) 1f (-1f) 0.5f 2.5f 0.1f 16777217f 2147483648f 1e19f Float.NaN Float.MIN_VALUE Float.MAX_VALUE Float.NEGATIVE_INFINITY",
  ),
  double: words(
    "0d (-0d) 1d (-1d) 2d 0.5 (-0.5) 2.5 0.1 0.49999999999999994 2147483647.5 (-2147483648.5) 9.223372036854775807e18 " +
      "Double.NaN Double.MIN_VALUE Double.MAX_VALUE Double.POSITIVE_INFINITY",
  ),
  byte: ["((byte) 0)", "((byte) -1)", "Byte.MIN_VALUE", "Byte.MAX_VALUE"],
  short: ["((short) 1)", "((short) -1)", "Short.MIN_VALUE", "Short.MAX_VALUE"],
  char: ["'a'", "'0'", "'\\u00e9'", "'\\u4e2d'", "Character.MAX_VALUE", "Character.MIN_VALUE"],
  boolean: ["true", "false"],
  String: ['""', '"a"', '"Aa"', '"BB"', '"0123456789abcdefghij"', '"caf\\u00e9"', '"\\u7c7b\\u52a0\\u8f7d"'],
};

type Forms = [weight: number, template: string][];

const integral = (type: "int" | "long", box: string): Forms => [
  [24, `($${type} {+,+,-,*,&,|,^} $${type})`],
  [8, `($${type} {<<,>>,>>>} $int)`],
  [4, `($${type} {/,%} {1,-1,2,-2,3,7,10,16,-16,641,0x80000000})`],
  [3, `($${type} {/,%} ($${type} | 1))`],
  [1, `($${type} {/,%} ($rare ? $${type} & 1 : 5))`],
  [3, `({-,~} $${type})`],
  [3, `Math.{min,max}($${type}, $${type})`],
  [1, `Math.abs($${type})`],
  [1, `Math.{floorMod,floorDiv}($${type}, $${type} | 1)`],
  [1, `Math.{addExact,subtractExact,multiplyExact}($rare ? $${type} : 3, $small)`],
  [2, `${box}.{rotateLeft,rotateRight}($${type}, $int)`],
  [1, `${box}.{reverse,reverseBytes,highestOneBit,lowestOneBit}($${type})`],
  [1, `${box}.{divideUnsigned,remainderUnsigned}($${type}, $${type} | 1)`],
  [3, `($place:${type}{++,--})`],
  [3, `((${type}) $float)`],
  [3, `((${type}) $double)`],
];

const floating = (type: "float" | "double"): Forms => [
  [16, `($${type} {+,-,*,/} $${type})`],
  [1, `($${type} % $${type})`],
  [2, `(- $${type})`],
  [3, `Math.{min,max}($${type}, $${type})`],
  [2, `Math.{abs,signum}($${type})`],
  [6, `((${type}) $int)`],
  [3, `((${type}) $long)`],
];

const narrow = (type: Type): Forms => [
  [8, `((${type}) $int)`],
  [2, `((${type}) $long)`],
  [1, `((${type}) $double)`],
  [2, `($place:${type} {+=,*=,>>>=,>>=} $int)`],
];

const array = (element: string): Forms => [
  [2, `new ${element}[8 + ($int & 7)]`],
  [1, `new ${element}[$rare ? $int % 9 : 8]`],
  [
    1,
    `new ${element}[] {$${element}, $${element}, $${element}, $${element}, $${element}, $${element}, $${element}, $${element}}`,
  ],
  [1, `$${element}[].clone()`],
  [1, `Arrays.copyOf($${element}[], 8 + $small)`],
];

export const FORMS: Record<Type, Forms> = {
  int: [
    ...integral("int", "Integer"),
    [4, "((int) $long)"],
    [2, "(+ $byte)"],
    [2, "(+ $short)"],
    [2, "(+ $char)"],
    [2, "Integer.{bitCount,numberOfLeadingZeros,numberOfTrailingZeros,signum}($int)"],
    [2, "Long.{bitCount,numberOfLeadingZeros,numberOfTrailingZeros,signum,hashCode}($long)"],
    [1, "Integer.{compare,compareUnsigned}($int, $int)"],
    [1, "Long.{compare,compareUnsigned}($long, $long)"],
    [1, "Double.compare($double, $double)"],
    [1, "Float.floatToIntBits($float)"],
    [1, "Math.round($float)"],
    [2, "$int[].length"],
    [3, "grid[$index][$index]"],
    [2, "$String.{length,hashCode}()"],
    [1, "$String.{compareTo,indexOf}($String)"],
    [1, "$String.indexOf($char)"],
    [1, "Arrays.hashCode($int[])"],
    [2, "$Integer.intValue()"],
    [1, "(+ $Integer)"],
    [6, "$Shape.{area,edge,twice}($int)"],
    [4, "$Node.{weigh,lockedWeigh}($int)"],
    [3, "$Op.apply($int, $int)"],
    [1, "map.getOrDefault($int & 31, 5).intValue()"],
    [1, "map.merge($int & 31, $int, Integer::sum).intValue()"],
    [1, "($rare ? {Late,Later,Broken}.value : 0)"],
    [1, "Table.VALUES[$index]"],
  ],
  long: [
    ...integral("long", "Long"),
    [8, "((long) $int)"],
    [2, "($int & 0xffffffffL)"],
    [1, "Double.doubleToLongBits($double)"],
    [1, "Math.round($double)"],
    [1, "Long.valueOf($long).longValue()"],
    [2, "(volatileLong += $int)"],
    [1, "counter.{addAndGet,getAndSet}($long)"],
  ],
  float: [...floating("float"), [3, "((float) $double)"], [1, "Float.intBitsToFloat($int)"]],
  double: [
    ...floating("double"),
    [3, "((double) $float)"],
    [4, "Math.{sqrt,floor,ceil,rint}($double)"],
    [1, "Double.longBitsToDouble($long)"],
    [1, "Double.valueOf($double).doubleValue()"],
  ],
  byte: narrow("byte"),
  short: [...narrow("short"), [1, "Short.reverseBytes($short)"]],
  char: [...narrow("char"), [3, '($String + "01234567").charAt($index)']],
  boolean: [
    [16, "($int {<,<=,>,>=,==,!=} $int)"],
    [6, "(($int & {1,3,8}) == 0)"],
    [4, "($long {<,<=,>,>=,==,!=} $long)"],
    [4, "($double {<,<=,>,>=,==,!=} $double)"],
    [2, "($float {<,<=,>,>=,==,!=} $float)"],
    [6, "($boolean {&&,||,^,&} $boolean)"],
    [3, "(!$boolean)"],
    [2, "($Node {==,!=} $Node)"],
    [2, "($Node.next == null)"],
    [3, "($Object instanceof {Node,Heavy,Shape,Square,String,Comparable,int[],Object[],Node[],Cloneable})"],
    [2, "(((Shape) $Shape) instanceof {Square,Circle,Ring,Polygon})"],
    [1, "$String.{equals,startsWith,contains}($String)"],
    [1, "Arrays.equals($byte[], $byte[])"],
    [1, "(Integer.valueOf($int & 63) == Integer.valueOf($int & 63))"],
    [2, "$rare"],
  ],
  "int[]": [...array("int"), [2, "grid[$index]"]],
  "long[]": array("long"),
  "float[]": array("float"),
  "double[]": array("double"),
  "byte[]": array("byte"),
  "short[]": array("short"),
  "char[]": array("char"),
  "Node[]": [
    [3, "nodes($int)"],
    [1, "$Node[].clone()"],
    [1, "($rare ? heavyNodes : $Node[])"],
  ],
  Node: [
    [6, "new Node($int)"],
    [3, "new Node($int).link($Node)"],
    [3, "newNode($int)"],
    [3, "$Node.nextOrSelf()"],
    [1, "$Node.copy()"],
    [1, "($rare ? $Node.next : $Node)"],
    [1, "((Node) ($rare ? $Object : $Node))"],
  ],
  Shape: [
    [3, "shapes[$index]"],
    [2, "newShape($int)"],
    [1, "new {Square,Circle}($int)"],
  ],
  String: [
    [2, "clip($String + $int)"],
    [1, "clip($String + $char + $long + $boolean)"],
    [1, "clip($String.concat($String))"],
    [1, "clip(new StringBuilder().append($String).append($char).append($int).reverse().toString())"],
    [1, '($String + "01234567").substring($index, 8)'],
    [1, "Integer.{toString,toHexString}($int)"],
    [1, "new String($char[])"],
  ],
  Object: (["Node", "Shape", "String", "Integer", "int[]", "Node[]", "long"] as const).map((type) => [
    1,
    `((Object) $${type})`,
  ]),
  Integer: [
    [4, "((Integer) $int)"],
    [1, "($rare ? map.get($int & 63) : Integer.valueOf($small))"],
  ],
  Op: [
    [3, "ops[$index]"],
    [1, "adder($int)"],
    [1, "((Op) {Math::max,Integer::sum,Integer::rotateLeft})"],
    [1, "((Op) $Node::combine)"],
  ],
};

/** Statements that hold no others. */
export const SIMPLE_STATEMENTS: Forms = [
  [8, "$place:int {+=,-=,*=,^=,|=,<<=,>>>=} $int;"],
  [3, "$place:long {+=,*=,^=,>>=} $long;"],
  [2, "$place:double {+=,*=,/=} $double;"],
  [1, "$place:int {+=,*=} $double;"],
  [2, "$Node.next = $Node;"],
  [2, "grid[$index][$index] = $int;"],
  [3, "if ($rare) escaped = $Object;"],
  [1, "if ($rare) ((Object[]) $Node[])[$index] = $Object;"],
  [1, "System.arraycopy($int[], $small, $int[], $small, $rare ? $int % 12 : 4);"],
  [1, "System.arraycopy($Node[], $small, $Node[], $small, $small);"],
  [1, "Arrays.fill($byte[], $byte);"],
  [1, "Arrays.sort($long[]);"],
  [2, "ballast[$int & 1023] = new long[$int & 255];"],
  [2, "ballast[$int & 1023] = $Node;"],
  [1, "if ($rare) collectOnce();"],
  [1, "if ($rare) changePhase();"],
  [2, "if ($rare) throw new Failure($int);"],
];
