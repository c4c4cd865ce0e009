import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.*;
import java.util.function.*;

/** What a lookup finds, how the handle dispatches, and what is refused. */
public class Main {
    interface Named {
        String name();
        default String greet() { return "hello " + name(); }
        static String origin() { return "static in an interface"; }
        @Override boolean equals(Object other);
    }

    abstract static class Base implements Named {
        protected int count = 1;
        String describe() { return "base"; }
        abstract void missing();
        final String fixed() { return "fixed"; }
        static MethodHandles.Lookup lookup() { return MethodHandles.lookup(); }
    }

    static class Middle extends Base {
        @Override public String name() { return "middle"; }
        @Override String describe() { return "middle"; }
        @Override void missing() {}
    }

    static class Leaf extends Middle {
        final long id = Long.MAX_VALUE;
        volatile double weight;
        static char mark = 'm';
        private Leaf() {}
        Leaf(double weight) { this.weight = weight; }
        @Override String describe() { return "leaf"; }
        @Override public String greet() { return "leaf greets"; }
        private String secret() { return "secret"; }
        static MethodHandles.Lookup lookup() { return MethodHandles.lookup(); }
    }

    static class Lazy {
        static int value = 4;
        static { System.out.println("  Lazy initialized"); }
    }

    static class Broken {
        static { if (true) throw new IllegalStateException("broken"); }
        static void run() {}
    }

    static void reveal(String label, Try.Step find) {
        Try.text(label, () -> Leaf.lookup().revealDirect((MethodHandle) find.run()));
    }

    static void refuse(String label, Try.Step find) {
        try {
            System.out.println(label + ": found " + find.run());
        } catch (Throwable t) {
            Throwable cause = t.getCause();
            System.out.println(label + ": " + t.toString().replaceAll("@\\w+", "") + (cause == null ? "" : " / " + cause.getClass().getName()));
        }
    }

    public static void main(String[] args) throws Throwable {
        MethodHandles.Lookup here = MethodHandles.lookup(), inLeaf = Leaf.lookup(), open = MethodHandles.publicLookup();
        MethodType text = methodType(String.class), nothing = methodType(void.class);
        Leaf leaf = new Leaf(2.5);

        Try.text("virtual", () -> here.findVirtual(Base.class, "describe", text).invoke(leaf));
        Try.text("interface", () -> here.findVirtual(Named.class, "greet", text).invoke(new Middle()));
        Try.text("default through a class", () -> here.findVirtual(Base.class, "greet", text).invoke(leaf));
        Try.text("abstract through a class", () -> here.findVirtual(Base.class, "name", text).invoke(leaf));
        Try.text("Object's through an interface", () -> here.findVirtual(Named.class, "equals", methodType(boolean.class, Object.class)).invoke(leaf, leaf));
        Try.text("interface static", () -> here.findStatic(Named.class, "origin", text).invoke());
        Try.text("special", () -> inLeaf.findSpecial(Base.class, "describe", text, Leaf.class).invoke(leaf));
        Try.text("special default", () -> inLeaf.findSpecial(Middle.class, "greet", text, Leaf.class).invoke(leaf));
        Try.text("unreflected special", () -> inLeaf.unreflectSpecial(Base.class.getDeclaredMethod("describe"), Leaf.class).invoke(leaf));
        Try.text("private", () -> inLeaf.findVirtual(Leaf.class, "secret", text).invoke(leaf));
        Try.text("constructor", () -> ((Leaf) here.findConstructor(Leaf.class, methodType(void.class, double.class)).invoke(7)).weight);
        Try.text("bound", () -> here.bind(leaf, "describe", text).invoke());
        Try.text("array clone", () -> Arrays.toString((int[]) open.findVirtual(int[].class, "clone", methodType(Object.class)).invoke(new int[] {1})));
        Try.text("caller sensitive", () -> here.findStatic(Class.class, "forName", methodType(Class.class, String.class)).invoke("Main$Leaf"));
        Try.text("native", () -> open.findVirtual(Object.class, "getClass", methodType(Class.class)).invoke(leaf));
        Try.text("fields", () -> {
            here.findSetter(Leaf.class, "weight", double.class).invoke(leaf, 9);
            here.findStaticSetter(Leaf.class, "mark", char.class).invoke('n');
            return here.findGetter(Leaf.class, "count", int.class).invoke(leaf) + " " + leaf.weight + " " + Leaf.mark + " "
                + here.unreflectGetter(Leaf.class.getDeclaredField("id")).invoke(leaf);
        });
        MethodHandle lazy = here.findStaticGetter(Lazy.class, "value", int.class), broken = here.findStatic(Broken.class, "run", nothing);
        System.out.println("found, not yet initialized");
        Try.text("lazy", () -> lazy.invoke());
        Try.text("broken", () -> broken.invoke());
        Try.text("broken again", () -> broken.invoke());
        Try.text("abstract class", () -> here.findConstructor(Base.class, nothing).invoke());

        reveal("reveal inherited", () -> inLeaf.findVirtual(Leaf.class, "name", text));
        reveal("reveal final", () -> inLeaf.findVirtual(Leaf.class, "fixed", text));
        reveal("reveal default", () -> inLeaf.findVirtual(Middle.class, "greet", text));
        reveal("reveal interface", () -> inLeaf.findVirtual(Named.class, "name", text));
        reveal("reveal redeclared", () -> inLeaf.findVirtual(Named.class, "equals", methodType(boolean.class, Object.class)));
        reveal("reveal unreflected", () -> inLeaf.unreflect(Named.class.getMethod("equals", Object.class)));
        reveal("reveal Object's", () -> inLeaf.findVirtual(Supplier.class, "toString", text));
        reveal("reveal private", () -> inLeaf.findVirtual(Leaf.class, "secret", text));
        reveal("reveal setter", () -> inLeaf.findSetter(Leaf.class, "count", int.class));
        reveal("reveal constructor", () -> inLeaf.findConstructor(Leaf.class, nothing));
        Try.text("reflect", () -> MethodHandles.reflectAs(java.lang.reflect.Method.class, here.findVirtual(Leaf.class, "fixed", text)));

        refuse("no method", () -> here.findVirtual(Leaf.class, "describe", nothing));
        refuse("no field", () -> here.findGetter(Leaf.class, "count", long.class));
        refuse("no constructor", () -> here.findConstructor(Middle.class, methodType(void.class, double.class)));
        refuse("not static", () -> here.findStatic(Leaf.class, "describe", text));
        refuse("static", () -> here.findVirtual(Named.class, "origin", text));
        refuse("static not inherited", () -> here.findStatic(Leaf.class, "origin", text));
        refuse("field not static", () -> here.findStaticGetter(Leaf.class, "weight", double.class));
        refuse("field static", () -> here.findGetter(Leaf.class, "mark", char.class));
        refuse("final field", () -> inLeaf.findSetter(Leaf.class, "id", long.class));
        refuse("private of the JDK", () -> here.findConstructor(Math.class, nothing));
        refuse("private field of the JDK", () -> here.findGetter(String.class, "hash", int.class));
        refuse("private of a neighbour", () -> here.findVirtual(Leaf.class, "secret", text));
        refuse("protected", () -> here.findVirtual(Object.class, "clone", methodType(Object.class)));
        refuse("protected elsewhere", () -> here.findVirtual(ArrayList.class, "removeRange", methodType(void.class, int.class, int.class)));
        refuse("class not public", () -> open.findVirtual(Leaf.class, "name", text));
        refuse("initializer", () -> here.findStatic(Lazy.class, "<clinit>", nothing));
        refuse("special abstract", () -> Base.lookup().findSpecial(Base.class, "missing", nothing, Base.class));
        refuse("primitive", () -> here.findVirtual(int.class, "toString", text));
        refuse("invokeBasic", () -> here.findVirtual(MethodHandle.class, "invokeBasic", text));
    }
}
