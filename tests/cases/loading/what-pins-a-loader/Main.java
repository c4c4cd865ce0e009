// A loader is unloaded unless something leads to it or to one of its classes (JLS 12.7). The VM's own tables must not.
import java.lang.invoke.*;
import java.lang.ref.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.Supplier;

public class Main {
    public static class Shared {}
    public static class Base { public Shared give() { return null; } }
    public static class Plugin extends Base implements Supplier<Object> {
        static Object self = new Plugin();
        @Override public Shared give() { return new Shared(); }
        public Object get() { return new Throwable(); }
        public static Object lambda() { return (Supplier<String>) () -> "text"; }
    }

    interface Use { Object of(ByteLoader loader) throws Throwable; }

    static final String NAME = "Main$Plugin";
    static Object kept;

    static Reference<ClassLoader> run(Use use) throws Throwable {
        ByteLoader loader = new ByteLoader().copy(NAME);
        kept = use.of(loader);
        return new WeakReference<>(loader);
    }

    static boolean survives(Reference<?> reference) {
        System.gc();
        System.gc();
        return reference.get() != null;
    }

    static void check(String label, Use use) throws Throwable {
        Reference<ClassLoader> loader = run(use);
        boolean whileKept = survives(loader);
        kept = null;
        System.out.println(label + ": kept " + whileKept + ", dropped " + survives(loader));
    }

    public static void main(String[] args) throws Throwable {
        check("nothing", loader -> { loader.init(NAME); return null; });
        check("class", loader -> loader.init(NAME));
        check("instance", loader -> loader.init(NAME).getConstructor().newInstance());
        check("empty array", loader -> Array.newInstance(loader.loadClass(NAME), 0, 0));
        check("array class", loader -> Class.forName("[[L" + NAME + ";", false, loader));
        check("field", loader -> loader.loadClass(NAME).getDeclaredField("self"));
        check("stack trace", loader -> ((Supplier<?>) loader.make(NAME)).get());
        check("lambda", loader -> loader.call(NAME, "lambda"));
        check("method handle", loader -> MethodHandles.publicLookup().unreflectConstructor(String.class.getConstructor()));
        check("child loader", ByteLoader::new);
        check("proxy", loader -> Proxy.newProxyInstance(loader, new Class<?>[] {Runnable.class}, (proxy, method, values) -> null));
        check("loader that was given its class", loader -> {
            Reference<Class<?>> given = new WeakReference<>(loader.loadClass(NAME));
            ClassLoader other = new ClassLoader(null) {
                @Override protected Class<?> findClass(String name) { return given.get(); }
            };
            Class.forName(NAME, false, other);
            return other;
        });
        check("name", loader -> loader.init(NAME).getName().intern());
        check("hot call site and constraint", loader -> {
            Base plugin = (Base) loader.make(NAME);
            Object last = null;
            for (int i = 0; i < 200_000; i++) last = plugin.give();
            return last;
        });
        check("failed definition", loader -> Try.outcome(() -> loader.define("X", new Asm(52, Asm.CLASS, "X", "java/lang/String").bytes()), false));
    }
}
