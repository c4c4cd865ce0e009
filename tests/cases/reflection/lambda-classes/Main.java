import java.io.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

/** What reflection, serialization and a class loader see of the classes behind lambdas. */
public class Main {
    interface Marker {}
    interface General { Object give(); }
    interface Special { String give(); }
    interface Both extends General, Special {}
    interface Sent extends Supplier<Object>, Serializable {}

    interface Loud {
        Object TRACE = announce();
        void run();
        default void twice() { run(); run(); }
    }

    interface Defaults {
        default Sent sent() { return () -> this.getClass().getName(); }
    }

    public static class Plugin {
        public static class First {}
        public static class Second {}
        public interface Shape { Object of(First first); }
        public static Object make() { return (Shape) first -> new Second(); }
    }

    static Object announce() { System.out.println("interface initialized"); return null; }

    static void describe(Object lambda) throws Exception {
        Class<?> c = lambda.getClass();
        List<String> members = new ArrayList<>();
        for (Object[] some : new Object[][] {c.getDeclaredFields(), c.getDeclaredConstructors(), c.getDeclaredMethods()}) {
            for (Object member : some) members.add(member.toString().replace(c.getName(), "@") + (((Member) member).getModifiers() & 0x40));
        }
        Collections.sort(members);
        System.out.println(c.getName().replaceAll("(\\$\\d+)?/.*", "") + " " + c.getModifiers() + " " + Arrays.toString(c.getInterfaces()) + "\n  " + String.join("\n  ", members));
        if (!(lambda instanceof Serializable)) return;
        Method replace = c.getDeclaredMethod("writeReplace");
        replace.setAccessible(true);
        System.out.println("  " + replace.invoke(lambda));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(lambda);
        System.out.println("  " + ((Supplier<?>) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject()).get());
    }

    static class Owner implements Defaults, Serializable {
        private static final long serialVersionUID = 1;
        private String secret() { return "secret"; }
        Sent own() { return () -> secret(); }
        Sent reference() { return this::secret; }
    }

    public static void main(String[] args) throws Exception {
        Runnable first = () -> {}, second = () -> {};
        System.out.println(first.getClass().getName().replaceAll("/.*", "") + " " + second.getClass().getName().replaceAll("/.*", ""));
        long wide = args.length - 1L;
        char letter = (char) ('a' + args.length);
        List<String> list = new ArrayList<>();
        describe(first);
        describe((Supplier<String>) () -> "" + wide + letter + list);
        describe((Both & Marker) () -> "both");
        describe((Supplier<String> & Marker & Serializable) () -> "" + wide + letter + list);
        describe((Sent) list::size);
        describe((Sent) "text"::length);
        describe((Sent) TreeMap::new);
        describe(new Owner().own());
        describe(new Owner().reference());
        describe(new Owner().sent());
        Loud loud = () -> System.out.println("run");
        System.out.println("made");
        loud.twice();

        new ByteLoader() {
            @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (!name.startsWith("java.")) System.out.println("asked for " + name);
                return super.loadClass(name, resolve);
            }
        }.copy("Main$Plugin").call("Main$Plugin", "make");
    }
}
