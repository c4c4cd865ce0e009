// The VM locks a loader while it asks it for a class, unless the loader is parallel capable.
import java.util.*;
import java.util.concurrent.*;

public class Main {
    public static class A {}
    public static class B {}
    public static class Base {}
    public static class Derived extends Base {}

    static class Serial extends ClassLoader {
        Runnable whileLoading = () -> {};

        @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
            if (!name.startsWith("Main$")) return super.loadClass(name);
            whileLoading.run();
            return define(name);
        }

        Class<?> define(String name) {
            byte[] bytes = ByteLoader.bytes(name);
            return defineClass(name, bytes, 0, bytes.length);
        }

        Object lockFor(String name) { return getClassLoadingLock(name); }
    }

    static class Parallel extends ClassLoader {
        static { registerAsParallelCapable(); }
        Runnable whileLoading = () -> {};

        @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
            if (!name.startsWith("Main$")) return super.loadClass(name);
            whileLoading.run();
            byte[] bytes = ByteLoader.bytes(name);
            return defineClass(name, bytes, 0, bytes.length);
        }

        Object lockFor(String name) { return getClassLoadingLock(name); }
    }

    static class Unregistered extends Parallel {}

    static List<String> race(ClassLoader loader, String... names) throws Exception {
        List<String> outcomes = Collections.synchronizedList(new ArrayList<>());
        List<Thread> threads = new ArrayList<>();
        for (String name : names) {
            threads.add(new Thread(() -> outcomes.add(Try.outcome(() -> Class.forName(name, true, loader), false))));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) thread.join();
        Collections.sort(outcomes);
        return outcomes;
    }

    static Runnable meeting() {
        CyclicBarrier barrier = new CyclicBarrier(2);
        return () -> {
            try { barrier.await(); } catch (Exception e) { throw new IllegalStateException(e); }
        };
    }

    public static void main(String[] args) throws Exception {
        Serial serial = new Serial();
        serial.whileLoading = () -> System.out.println("serial is locked: " + Thread.holdsLock(serial));
        Class.forName("Main$A", false, serial);
        serial.loadClass("Main$B");
        serial.define("Main$Derived");
        System.out.println("its lock is itself: " + (serial.lockFor("x") == serial));

        for (Parallel loader : new Parallel[] {new Parallel(), new Unregistered()}) {
            loader.whileLoading = () -> System.out.println(loader.getClass() + " is locked: " + Thread.holdsLock(loader));
            Class.forName("Main$A", false, loader);
            System.out.println("its lock is itself: " + (loader.lockFor("x") == loader));
        }

        Parallel together = new Parallel();
        together.whileLoading = meeting();
        System.out.println("two names at once: " + race(together, "Main$A", "Main$B"));

        Parallel careless = new Parallel();
        careless.whileLoading = meeting();
        System.out.println("one name at once: " + race(careless, "Main$A", "Main$A"));

        Serial guarded = new Serial();
        guarded.whileLoading = () -> { try { Thread.sleep(20); } catch (InterruptedException e) { throw new IllegalStateException(e); } };
        System.out.println("one name, locked: " + race(guarded, "Main$A", "Main$A", "Main$A"));
        System.out.println("the bootstrap loader: " + race(null, "java.util.concurrent.Phaser", "java.util.concurrent.Phaser"));
    }
}
