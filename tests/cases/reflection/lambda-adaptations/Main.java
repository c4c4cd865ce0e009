import java.util.*;

/** Call sites of LambdaMetafactory for each pair of types, whether or not javac would write them. */
public class Main {
    static final String FACTORY = "java/lang/invoke/LambdaMetafactory";
    static final String HEAD = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;";
    static final String PLAIN = HEAD + "Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;";
    static final String OBJECT = "Ljava/lang/Object;";
    static final String[] TYPES = {"Z", "B", "C", "I", "J", "F", "D", "Ljava/lang/Character;", "Ljava/lang/Integer;", "Ljava/lang/Long;", "Ljava/lang/Number;", OBJECT};
    static final Object[] VALUES = {true, (byte) -1, 'c', -300, 1L << 40, 1.5f, -2.5, 'd', 70000, 5L, 2.75, 8};

    public static class Target {
        public static Object seen;
        public String instance() { return "instance"; }
        protected static String guarded() { return "guarded"; }
    }

    static String prefix(String type) { return type.length() > 1 ? "a" : "" + "iiiilfd".charAt("ZBCIJFD".indexOf(type)); }

    /** Links a lambda for Face.call, and calls it. The caller has a method "same" from and to the type `own`. */
    static String run(String method, String instantiated, String own, java.util.function.ToIntFunction<Asm> body, Object... arguments) {
        Asm face = new Asm(52, Asm.INTERFACE, "Face", Asm.OBJECT).method(Asm.PUBLIC | Asm.ABSTRACT, "call" + method, 0, 0, null);
        Asm caller = new Asm(52, Asm.CLASS, "Caller", Asm.OBJECT);
        caller.method(Asm.PRIVATE | Asm.STATIC, "same(" + own + ")" + own, 2, 2, prefix(own) + "load_0; " + prefix(own) + "return");
        int site = caller.dynamic("call", "()LFace;", caller.handle(6, 10, FACTORY, "metafactory", PLAIN), caller.literal(method), body.applyAsInt(caller),
            caller.literal(instantiated));
        caller.method(Asm.STATIC, "make()" + OBJECT, 1, 0, "invokedynamic" + Asm.operand(site) + " 0 0; areturn");
        ByteLoader loader = new ByteLoader().put("Face", face.bytes()).put("Caller", caller.bytes());
        try {
            return String.valueOf(loader.loadClass("Face").getMethods()[0].invoke(loader.call("Caller", "make"), arguments));
        } catch (ReflectiveOperationException e) {
            return "!" + e.getCause().getClass().getSimpleName().replaceAll("[a-z]", "");
        } catch (IllegalArgumentException e) {
            // Java 25's reflection takes a failed cast in a hidden frame for its own.
            return "!IAE";
        }
    }

    static String through(String method, String instantiated, String own, Object argument) {
        return run(method, instantiated, own, asm -> asm.handle(6, 10, "Caller", "same", "(" + own + ")" + own), argument);
    }

    static void body(String label, String type, int kind, int tag, String owner, String name, String descriptor, Object... arguments) {
        System.out.println(label + ": " + run(type, type, "I", asm -> asm.handle(kind, tag, owner, name, descriptor), arguments).replaceAll("@.*", ""));
    }

    public static void main(String[] args) {
        for (int i = 0; i < TYPES.length; i++) {
            String from = TYPES[i], erased = from.length() > 1 ? OBJECT : from;
            StringJoiner arguments = new StringJoiner(" ", "argument " + from + ": ", ""), results = new StringJoiner(" ", "result " + from + ": ", "");
            for (String to : TYPES) {
                arguments.add(through("(" + erased + ")" + OBJECT, "(" + from + ")" + OBJECT, to, VALUES[i]));
                results.add(through("(" + from + ")" + to, "(" + from + ")" + to, from, VALUES[i]));
            }
            System.out.println(arguments + "\n" + results + " " + through("(" + from + ")V", "(" + from + ")V", from, VALUES[i]));
        }
        String generic = "(" + OBJECT + ")" + OBJECT, none = "()" + OBJECT, text = "()Ljava/lang/String;";
        System.out.println("null to unbox: " + through(generic, "(Ljava/lang/Integer;)" + OBJECT, "I", null));
        System.out.println("not the instantiated type: " + through(generic, "(Ljava/lang/Integer;)" + OBJECT, OBJECT, "text"));
        System.out.println("too few arguments: " + run(none, none, "I", asm -> asm.handle(6, 10, "Caller", "same", "(I)I")));
        body("constructor", none, 8, 10, "Main$Target", "<init>", "()V");
        body("abstract constructor", none, 8, 10, "java/lang/Number", "<init>", "()V");
        body("receiver", "(LMain$Target;)" + OBJECT, 5, 10, "Main$Target", "instance", text, new Target());
        body("wrong receiver", generic, 5, 10, "Main$Target", "instance", text, new Target());
        body("inherited", "(Ljava/util/ArrayList;)" + OBJECT, 5, 10, "java/util/ArrayList", "toString", text, new ArrayList<>());
        body("interface", "(Ljava/lang/String;)J", 9, 11, "java/lang/CharSequence", "length", "()I", "four");
        body("interface static", "()V", 6, 11, "java/util/Comparator", "naturalOrder", "()Ljava/util/Comparator;");
        body("no result", none, 6, 10, "java/lang/Thread", "yield", "()V");
        body("missing", none, 6, 10, "Main$Target", "missing", text);
        body("missing class", none, 6, 10, "Gone", "missing", text);
        body("missing, and its type too", none, 6, 10, "Main$Target", "missing", "()LGone;");
        body("inaccessible", none, 6, 10, "Main$Target", "guarded", text);
        body("field", none, 2, 9, "Main$Target", "seen", OBJECT);
    }
}
