import java.io.Serializable;
import java.lang.reflect.*;
import java.util.*;

/** Core reflection's conversions and errors, both before and after Java 8 generates its accessors. */
public class Main {
    enum Colour { RED }
    abstract static class Abstract { Abstract() {} }

    static class Target {
        static final Object CONSTANT = new Object();
        final String name = String.valueOf("name");
        short small = -3;
        Target() {}
        Target(long value) { throw new IllegalStateException("constructor " + value); }
        static String widen(short s, int i, long j, float f, double d) { return s + " " + i + " " + j + " " + f + " " + d; }
        byte negative() { return -1; }
        void nothing(CharSequence text) {}
        synchronized double fail() throws Exception { throw new Exception("failed"); }
    }

    static class Broken {
        static int value = 1 / Integer.parseInt("0");
        static void run() {}
    }

    static void show(String label, Try.Step step) {
        try {
            System.out.println(label + ": " + Arrays.deepToString(new Object[] {step.run()}));
        } catch (Throwable t) {
            System.out.println(label + ": " + (t + (t instanceof InvocationTargetException ? " of " + t.getCause() : "")).replaceAll("@\\w+", ""));
        }
    }

    static void calls() throws Exception {
        Method widen = Target.class.getDeclaredMethod("widen", short.class, int.class, long.class, float.class, double.class);
        Method nothing = Target.class.getDeclaredMethod("nothing", CharSequence.class);
        Target target = new Target();
        for (int round = 0; round < 2; round++) {
            show("widen", () -> widen.invoke("ignored", (byte) -1, 'a', -2, Long.MAX_VALUE, 0.1f));
            show("char to short", () -> widen.invoke(null, 'a', 1, 1, 1, 1));
            show("null to primitive", () -> widen.invoke(null, null, 1, 1, 1, 1).toString());
            show("too few", () -> widen.invoke(null));
            show("void", () -> nothing.invoke(target, (Object) null));
            show("wrong reference", () -> nothing.invoke(target, 1));
            show("wrong receiver", () -> nothing.invoke("text", ""));
            Try.kind("null receiver", () -> nothing.invoke(null, ""));
            for (int i = 0; i < 20; i++) {
                widen.invoke(null, (short) 1, 1, 1, 1, 1);
                nothing.invoke(target, "");
            }
        }
        show("byte", () -> Target.class.getDeclaredMethod("negative").invoke(target));
        show("throws", () -> Target.class.getDeclaredMethod("fail").invoke(target));
        show("native", () -> Object.class.getMethod("getClass").invoke(target));
        show("native, wrong count", () -> Object.class.getMethod("getClass").invoke(target, 1));
        show("native, wrong receiver", () -> Class.class.getMethod("isInstance", Object.class).invoke(target, 1));
        show("native, wrong type", () -> System.class.getMethod("mapLibraryName", String.class).invoke(null, 1));
        show("interface", () -> CharSequence.class.getMethod("length").invoke("four"));
        show("caller sensitive", () -> Class.class.getMethod("forName", String.class).invoke(null, "Main"));
        show("initializer fails", () -> Broken.class.getDeclaredMethod("run").invoke(null));
        show("initializer failed", () -> Broken.class.getDeclaredField("value").get(null));
        show("constructor throws", () -> Target.class.getDeclaredConstructor(long.class).newInstance(5));
        show("constructor, wrong type", () -> Target.class.getDeclaredConstructor(long.class).newInstance(5.0));
        show("abstract", () -> Abstract.class.getDeclaredConstructor().newInstance());
        show("private", () -> Math.class.getDeclaredConstructor().newInstance());
        show("enum", () -> { Constructor<?> c = Colour.class.getDeclaredConstructors()[0]; c.setAccessible(true); return c.newInstance("X", 1); });
        show("no method", () -> Target.class.getMethod("nothing", int[].class, null));
    }

    static void fields() throws Exception {
        Field small = Target.class.getDeclaredField("small"), name = Target.class.getDeclaredField("name");
        Field constant = Target.class.getDeclaredField("CONSTANT");
        Target target = new Target();
        show("widening get", () -> small.getDouble(target));
        show("narrowing get", () -> small.getByte(target));
        show("widening set", () -> { small.set(target, (byte) 9); return target.small; });
        show("narrowing set", () -> { small.setInt(target, 9); return null; });
        show("wrong owner", () -> small.get("text"));
        show("final", () -> { name.set(target, "x"); return null; });
        show("final, made accessible", () -> { name.setAccessible(true); name.set(target, "x"); return name.get(target); });
        show("static final", () -> { constant.setAccessible(true); constant.set(null, "x"); return null; });
        show("filtered", () -> Class.class.getDeclaredField("classLoader"));
    }

    static void arrays() {
        show("new", () -> Array.newInstance(char[].class, 2, 1).getClass());
        show("negative", () -> Array.newInstance(int.class, -1));
        show("negative inner", () -> Array.newInstance(int.class, 0, -2));
        show("void", () -> Array.newInstance(void.class, 1));
        show("void, many", () -> Array.newInstance(void.class, 1, 1));
        show("no dimensions", () -> Array.newInstance(int.class));
        show("too many dimensions", () -> Array.newInstance(int[].class, new int[255]));
        show("one too many", () -> Array.newInstance(Array.newInstance(int.class, new int[255]).getClass(), 0));
        show("null type", () -> Array.newInstance(null, 1));
        show("length of no array", () -> Array.getLength("x"));
        show("length of null", () -> Array.getLength(null));
        show("out of range", () -> Array.get(new int[1], 1));
        show("widening get", () -> Array.getFloat(new char[] {'a'}, 0));
        show("narrowing get", () -> Array.getInt(new long[1], 0));
        show("get from references", () -> Array.getInt(new Integer[] {1}, 0));
        show("get from no array", () -> Array.getInt("x", 0));
        for (Object value : new Object[] {(byte) -1, 'c', 2.0, null, "text", true}) {
            show("set " + value, () -> { long[] array = {0}; Array.set(array, 0, value); return array; });
        }
        show("set reference", () -> { Array.set(new String[1], 0, 1); return null; });
        show("set in references", () -> { Array.setInt(new Object[1], 0, 1); return null; });
    }

    @SuppressWarnings("deprecation")
    public static void main(String[] args) throws Exception {
        calls();
        fields();
        arrays();
        ClassLoader own = Main.class.getClassLoader();
        for (String name : "[I,[[LMain;,int,[V,[,[L;,[LGone;,[II,LMain;,Main;,java/lang/String,java..lang,a.Gone,.Main,Main.,".split(",", -1)) {
            show("forName '" + name + "'", () -> Class.forName(name, false, own));
            show("  bootstrap", () -> Class.forName(name, false, null));
        }
        class Local {}
        Class<?>[] classes = {int.class, void.class, int[].class, Abstract[][].class, Colour.class, Map.Entry.class, Local.class,
            new Serializable() { static final long serialVersionUID = 1; }.getClass(), Override.class};
        for (Class<?> c : classes) {
            show(c.getName(), () -> new Object[] {c.getModifiers(), c.getSimpleName(), c.getCanonicalName(), c.getSuperclass(), c.getInterfaces(),
                c.getDeclaringClass(), c.getEnclosingClass(), c.getEnclosingMethod(), c.isAssignableFrom(int.class), c.getSigners(),
                Cloneable.class.isAssignableFrom(c), c.getDeclaredConstructors().length, c.getProtectionDomain().getCodeSource() == null});
            show("  newInstance", () -> c.newInstance().getClass());
        }
        show("members", () -> Main.class.getDeclaredClasses());
        ByteLoader renamed = new ByteLoader().put("Main$Other", ByteLoader.edited("Main$Target", "Target", "Other")).copy("Main");
        show("disowned", () -> renamed.loadClass("Main$Other").getDeclaringClass());
        ByteLoader lacking = new ByteLoader().put("Main$Target", ByteLoader.edited("Main$Target", "CharSequence", "Gone"));
        show("missing parameter type", () -> lacking.loadClass("Main$Target").getDeclaredMethods());
        show("  but public ones", () -> lacking.loadClass("Main$Target").getMethods().length);
    }
}
