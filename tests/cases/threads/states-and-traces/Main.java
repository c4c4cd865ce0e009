// Each thread state, stack traces of other threads, groups, handlers, and the rules of starting and joining.
import java.util.*;
import java.util.concurrent.locks.LockSupport;

public class Main {
    interface Work { void run() throws Exception; }

    static final Object lock = new Object();

    static Thread start(Work work) {
        Thread thread = new Thread(() -> {
            try { work.run(); } catch (Exception e) { System.out.println("  ended by " + e); }
        });
        thread.start();
        return thread;
    }

    static void await(Thread thread, Thread.State state) {
        while (thread.getState() != state) Thread.yield();
    }

    static void show(String label, Thread.State state, Work work) throws Exception {
        Thread thread = start(work);
        await(thread, state);
        StackTraceElement top = thread.getStackTrace()[0];
        System.out.println(label + ": " + state + " in " + top.getMethodName() + " native=" + top.isNativeMethod());
        thread.interrupt();
        thread.join();
        System.out.println("  " + thread.getState() + " alive=" + thread.isAlive() + " interrupted=" + thread.isInterrupted()
            + " frames=" + thread.getStackTrace().length + " group=" + thread.getThreadGroup());
    }

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        System.out.println(main.getName() + " " + main.getPriority() + " " + main.isDaemon() + " " + main.getState() + " "
            + main.getThreadGroup().getName() + " " + main.getThreadGroup().getParent().getName() + " " + main.getId());
        System.out.println(Arrays.toString(main.getStackTrace()).replaceAll(":\\d+", ""));
        show("sleep", Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE));
        show("wait", Thread.State.WAITING, () -> { synchronized (lock) { lock.wait(); } });
        show("timed wait", Thread.State.TIMED_WAITING, () -> { synchronized (lock) { lock.wait(Long.MAX_VALUE); } });
        show("park", Thread.State.WAITING, () -> { while (!Thread.currentThread().isInterrupted()) LockSupport.park(); });
        show("park until", Thread.State.TIMED_WAITING, () -> { while (!Thread.interrupted()) LockSupport.parkUntil(Long.MAX_VALUE / 2); });
        show("join", Thread.State.WAITING, main::join);

        Thread waiter = start(() -> { synchronized (lock) { lock.wait(); System.out.println("woken, interrupted=" + Thread.interrupted()); } });
        await(waiter, Thread.State.WAITING);
        synchronized (lock) {
            lock.notify();
            System.out.println("notified: " + waiter.getState());
            waiter.interrupt();
        }
        waiter.join();
        synchronized (lock) {
            waiter = start(() -> { synchronized (lock) { System.out.println("entered, holds=" + Thread.holdsLock(lock)); } });
            await(waiter, Thread.State.BLOCKED);
            System.out.println("listed: " + Thread.getAllStackTraces().get(waiter)[0].getClassName());
        }
        waiter.join();

        Thread finished = waiter, fresh = new Thread();
        fresh.interrupt();
        System.out.println("unstarted: " + fresh.getState() + " interrupted=" + fresh.isInterrupted());
        Try.kind("second start", () -> { finished.start(); return null; });
        Try.kind("daemon while alive", () -> { main.setDaemon(true); return null; });
        Try.text("negative sleep", () -> { Thread.sleep(-1); return null; });
        Try.text("negative wait", () -> { synchronized (lock) { lock.wait(-1); } return null; });
        Try.text("wait unowned", () -> { lock.wait(); return null; });
        Try.text("sleep 0 when interrupted", () -> { main.interrupt(); Thread.sleep(0); return null; });
        LockSupport.unpark(main);
        LockSupport.park();
        LockSupport.parkUntil(1);

        ThreadGroup group = new ThreadGroup("workers") {
            @Override public void uncaughtException(Thread t, Throwable e) { System.out.println("group saw " + e + " in " + t.getName()); }
        };
        InheritableThreadLocal<String> inherited = new InheritableThreadLocal<>();
        inherited.set("from main");
        Thread member = new Thread(group, () -> { throw new IllegalStateException(inherited.get() + " " + group.activeCount()); }, "member");
        member.start();
        member.join();
        System.out.println("active: " + group.activeCount());

        start(() -> { main.join(); System.out.println("outlived main: " + main.getState()); });
    }
}
