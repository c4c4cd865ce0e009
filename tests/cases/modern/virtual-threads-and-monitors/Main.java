// Virtual threads leave their carriers when they block on a monitor or wait (JEP 491), so many can at once.
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

public class Main {
    static final int MANY = 600;
    static final Object lock = new Object();
    static int count;
    static boolean open;

    static class Slow {
        static final int VALUE;
        static {
            try { Thread.sleep(10); } catch (InterruptedException e) { throw new AssertionError(e); }
            VALUE = 7;
        }
    }

    static void many(Callable<?> task) throws Exception {
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (var done : executor.invokeAll(Collections.nCopies(MANY, task))) done.get();
        }
    }

    static Thread start(String label, Thread.State state, Try.Step work) {
        Thread thread = Thread.ofVirtual().name(label).start(() -> Try.text(label, work));
        while (thread.getState() != state) Thread.yield();
        System.out.println(label + " is " + state + " in Main: "
            + Arrays.stream(thread.getStackTrace()).anyMatch(frame -> frame.getClassName().equals("Main")));
        return thread;
    }

    public static void main(String[] args) throws Exception {
        many(() -> { synchronized (lock) { int seen = count; if (seen % 100 == 0) Thread.sleep(2); else Thread.yield(); return count = seen + 1; } });
        System.out.println("counted " + count);
        many(() -> { synchronized (lock) { if (--count == 0) lock.notifyAll(); while (count > 0) lock.wait(); return null; } });
        many(() -> { synchronized (lock) { synchronized (lock) { lock.wait(2); } return count++; } });
        System.out.println("timed out " + count);
        AtomicInteger sum = new AtomicInteger();
        many(() -> sum.addAndGet(Slow.VALUE));
        System.out.println("initialized " + sum);

        Thread thread = start("interrupted wait", Thread.State.WAITING, () -> { synchronized (lock) { lock.wait(); return null; } });
        thread.interrupt();
        thread.join();
        thread = start("notified wait", Thread.State.TIMED_WAITING, () -> { synchronized (lock) { lock.wait(1_000_000); return Thread.holdsLock(lock); } });
        synchronized (lock) { lock.notify(); System.out.println("then " + thread.getState()); }
        thread.join();
        synchronized (lock) { thread = start("entering", Thread.State.BLOCKED, () -> { synchronized (lock) { return Thread.currentThread().getName(); } }); }
        thread.join();
        thread = start("sleep", Thread.State.TIMED_WAITING, () -> { Thread.sleep(Duration.ofDays(1)); return null; });
        thread.interrupt();
        System.out.println("joined " + thread.join(Duration.ofDays(1)) + " " + thread.getState());

        thread = Thread.ofVirtual().uncaughtExceptionHandler((t, e) -> System.out.println(e.getClass() + " in " + t.isVirtual())).start(Main::recurse);
        thread.join();
        Thread.startVirtualThread(() -> {
            for (var frame : new Throwable().getStackTrace()) System.out.println("  " + frame.getClassName() + "." + frame.getMethodName());
            Thread.dumpStack();
            System.out.println(Thread.currentThread().getStackTrace().length + " " + StackWalker.getInstance().walk(frames -> frames.count()));
        }).join();

        ScopedValue<String> user = ScopedValue.newInstance();
        ThreadLocal<Long> local = new ThreadLocal<>();
        many(() -> ScopedValue.where(user, Thread.currentThread().threadId() + "").call(() -> {
            local.set(Thread.currentThread().threadId());
            user.get();
            Thread.sleep(1);
            if (!user.get().equals(local.get().toString())) System.out.println("mixed up");
            return null;
        }));
        ScopedValue.where(user, "outer").run(() -> {
            Try.kind("overflow", () -> ScopedValue.where(user, "inner").call(() -> { recurse(); return null; }));
            System.out.println(user.get());
        });
    }

    static void recurse() { recurse(); }
}
