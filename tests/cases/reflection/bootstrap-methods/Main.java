import java.lang.invoke.*;
import java.util.*;

/** Call sites and pool constants that javac does not write, and how their linking fails. */
public class Main {
    static final String HEAD = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;";
    static final String SITE = HEAD + "Ljava/lang/invoke/MethodType;[Ljava/lang/Object;)Ljava/lang/Object;";
    static final String CONSTANT = HEAD + "Ljava/lang/Class;[Ljava/lang/Object;)Ljava/lang/Object;";
    static final boolean HAS_CONSTANTS = !System.getProperty("java.specification.version").startsWith("1.");
    public static MutableCallSite mutable;
    public static long counter = 77;
    static int bootstraps;

    public static Object site(MethodHandles.Lookup caller, String name, MethodType type, Object... arguments) throws Exception {
        bootstraps++;
        switch (name) {
            case "null": return null;
            case "notSite": return "a string";
            case "wrongType": return new ConstantCallSite(MethodHandles.constant(int.class, 1));
            case "mutable": return mutable = new MutableCallSite(MethodHandles.constant(Object.class, "first"));
            default: return new ConstantCallSite(MethodHandles.constant(Object.class, constant(caller, name, null, arguments) + " #" + bootstraps));
        }
    }

    public static Object constant(MethodHandles.Lookup caller, String name, Class<?> type, Object... arguments) throws Exception {
        if (type != null) bootstraps++;
        switch (name) {
            case "null": return null;
            case "first": return arguments[0];
            case "array": return new Object[] {"x", "y"};
            case "exception": throw new Exception("checked");
            case "error": throw new AssertionError("an error");
            case "linkage": throw new NoSuchFieldError("a linkage error");
            default: return caller.lookupClass().getName() + "." + name + Arrays.deepToString(arguments);
        }
    }

    interface Body { String of(Asm asm); }

    static String outcome(ByteLoader loader) {
        try {
            return String.valueOf(loader.call("Gen", "run"));
        } catch (ReflectiveOperationException e) {
            StringJoiner chain = new StringJoiner(" <- ");
            for (Throwable t = e.getCause(); t != null; t = t.getCause()) chain.add(t.toString().replaceAll(" \\(.* is in .*| @\\w+|: Cannot invoke.*", ""));
            return chain.toString();
        }
    }

    /** Runs the code twice, as a second attempt must end as the first did. */
    static ByteLoader check(String label, Body body) {
        Asm asm = new Asm(HAS_CONSTANTS ? 55 : 52, Asm.CLASS, "Gen", Asm.OBJECT);
        asm.method(Asm.PUBLIC | Asm.STATIC, "run()Ljava/lang/Object;", 4, 0, body.of(asm) + "; areturn");
        ByteLoader loader = new ByteLoader().put("Gen", asm.bytes());
        bootstraps = 0;
        String first = outcome(loader), second = outcome(loader);
        System.out.println(label + ": " + first + (second.equals(first) ? "" : "\n  then: " + second) + " [" + bootstraps + "]");
        return loader;
    }

    static int siteOf(Asm asm, String name, int... arguments) {
        return asm.dynamic(name, "()Ljava/lang/Object;", asm.handle(6, 10, "Main", "site", SITE), arguments);
    }

    static int constantOf(Asm asm, String name, String type, int... arguments) {
        return asm.dynamic(name, type, asm.handle(6, 10, "Main", "constant", CONSTANT), arguments);
    }

    static String call(int index) { return "invokedynamic" + Asm.operand(index) + " 0 0"; }
    static String load(int index) { return "ldc_w" + Asm.operand(index); }

    public static void main(String[] args) {
        check("no arguments", a -> call(siteOf(a, "plain")));
        check("one argument", a -> call(siteOf(a, "plain", a.literal(5))));
        check("many", a -> call(siteOf(a, "plain", a.literal("s"), a.literal("(I[J)V"), a.handle(2, 9, "Main", "counter", "J"))));
        check("a site for each instruction", a -> { String call = call(siteOf(a, "plain")); return call + "; pop; " + call; });
        for (String name : "null notSite wrongType exception error linkage".split(" ")) check(name, a -> call(siteOf(a, name)));
        ByteLoader loader = check("mutable", a -> call(siteOf(a, "mutable")));
        mutable.setTarget(MethodHandles.constant(Object.class, "second"));
        System.out.println("retargeted: " + outcome(loader));
        check("no bootstrap method", a -> call(a.dynamic("x", "()Ljava/lang/Object;", a.handle(6, 10, "Main", "site", "()V"))));
        check("no bootstrap class", a -> call(a.dynamic("x", "()Ljava/lang/Object;", a.handle(6, 10, "Gone", "site", SITE))));
        check("no class in the type", a -> call(a.dynamic("x", "()LGone;", a.handle(6, 10, "Main", "site", SITE))));
        check("no class in an argument", a -> call(siteOf(a, "plain", a.literal("(LGone;)V"))));

        check("method type", a -> load(a.literal("([[Ljava/lang/String;D)LMain;")));
        check("inaccessible type", a -> load(a.literal("()LMain$Body;")));
        check("field handle", a -> load(a.handle(2, 9, "Main", "counter", "J")) + "; invokevirtual java/lang/invoke/MethodHandle invoke ()Ljava/lang/Object,");
        check("constructor handle", a -> load(a.handle(8, 10, "java/util/ArrayList", "<init>", "(I)V")));
        check("polymorphic handle", a -> load(a.handle(5, 10, "java/lang/invoke/MethodHandle", "invokeExact", "(I)J")));
        check("missing field", a -> load(a.handle(2, 9, "Main", "counter", "I")));
        check("field not static", a -> load(a.handle(1, 9, "Main", "counter", "J")));
        check("inaccessible field", a -> load(a.handle(2, 9, "Main", "bootstraps", "I")));
        check("inaccessible method", a -> load(a.handle(6, 10, "Main", "load", "(I)Ljava/lang/String;")));
        check("method not static", a -> load(a.handle(6, 10, "java/lang/String", "length", "()I")));
        check("class as interface", a -> load(a.handle(9, 11, "java/lang/String", "length", "()I")));
        check("interface as class", a -> load(a.handle(5, 10, "java/util/List", "size", "()I")));
        if (!HAS_CONSTANTS) return;

        String object = "Ljava/lang/Object;";
        for (String name : "plain null exception error linkage".split(" ")) check("constant " + name, a -> load(constantOf(a, name, object)));
        check("constant once", a -> { String load = load(constantOf(a, "plain", object)); return load + "; pop; " + load; });
        check("long", a -> "ldc2_w" + Asm.operand(constantOf(a, "first", "J", a.literal(-3))) + "; invokestatic java/lang/Long valueOf (J)Ljava/lang/Long,");
        check("float", a -> load(constantOf(a, "first", "F", a.literal(3))) + "; invokestatic java/lang/Float valueOf (F)Ljava/lang/Float,");
        check("null as int", a -> load(constantOf(a, "null", "I")) + "; pop; aconst_null");
        check("wrong class", a -> load(constantOf(a, "first", "Ljava/lang/String;", a.literal(3))));
        check("nested", a -> load(constantOf(a, "outer", object, constantOf(a, "inner", object), constantOf(a, "null", object))));
        check("lone null", a -> call(siteOf(a, "plain", constantOf(a, "null", object))));
        check("lone array", a -> call(siteOf(a, "plain", constantOf(a, "array", object))));
        check("cycle", a -> load(constantOf(a, "plain", object, 0)));
        check("long chain", a -> {
            int link = a.literal("end");
            for (int i = 0; i < 50; i++) link = constantOf(a, "first", object, link);
            return load(link);
        });
    }
}
