import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.*;

/** Who counts as the caller, and which frames show, when reflection, handles and lambdas stand in between. */
public class Main {
    public static class Plugin implements Callable<String> {
        interface Finder { Class<?> find(String name) throws Exception; }

        @Override public String call() throws Exception {
            Method forName = Class.class.getMethod("forName", String.class);
            List<Class<?>> found = new ArrayList<>();
            for (int i = 0; i < 40; i++) found.add((Class<?>) forName.invoke(null, "Main$Plugin"));
            found.add((Class<?>) Method.class.getMethod("invoke", Object.class, Object[].class).invoke(forName, null, new Object[] {"Main$Plugin"}));
            found.add(((Finder) Class::forName).find("Main$Plugin"));
            try {
                found.add((Class<?>) MethodHandles.lookup().unreflect(forName).invoke("Main$Plugin"));
            } catch (Throwable t) {
                throw new AssertionError(t);
            }
            return Collections.frequency(found, Plugin.class) + " of " + found.size();
        }
    }

    Main() { trace(); }

    static void trace() {
        StringJoiner line = new StringJoiner(" < ", "  ", "");
        for (StackTraceElement frame : new Throwable().getStackTrace()) line.add(frame.getClassName().replaceAll(".*\\.|\\d+", "") + "." + frame.getMethodName());
        System.out.println(line);
    }

    static Class<?> hotCaller() { return MethodHandles.lookup().lookupClass(); }

    public static void main(String[] args) throws Throwable {
        ByteLoader loader = new ByteLoader().copy("Main$Plugin", "Main$Plugin$Finder");
        System.out.println("own copy found: " + ((Callable<?>) loader.make("Main$Plugin")).call());
        System.out.println("reflected lookup: " + ((MethodHandles.Lookup) MethodHandles.class.getMethod("lookup").invoke(null)).lookupClass());
        Supplier<MethodHandles.Lookup> reference = MethodHandles::lookup;
        System.out.println("lookup by reference: " + reference.get().lookupClass().getName().replaceAll("Lambda.*", "Lambda"));
        int same = 0;
        for (int i = 0; i < 20000; i++) same += hotCaller() == Main.class ? 1 : 0;
        System.out.println("hot: " + same);

        Main.class.getDeclaredMethod("trace").invoke(null);
        Main.class.getDeclaredConstructor().newInstance();
        MethodHandles.lookup().findConstructor(Main.class, MethodType.methodType(void.class)).invoke();
        ((Runnable) Main::trace).run();
        ((Runnable) Proxy.newProxyInstance(loader, new Class<?>[] {Runnable.class}, (proxy, method, arguments) -> new Main())).run();
        Object traced = new Object() { @Override public String toString() { trace(); return ""; } };
        System.out.println(traced + "!" + args.length);
    }
}
