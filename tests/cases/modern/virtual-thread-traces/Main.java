// The stack trace of another virtual thread, wherever that thread is.
import java.util.concurrent.locks.LockSupport;

public class Main {
    interface Task { void run() throws InterruptedException; }

    static final Object lock = new Object();
    static volatile boolean isSpinning;

    static void spin() {
        for (isSpinning = true; !Thread.interrupted(); ) { }
    }

    static Thread trace(String name, Thread.State state, Task task) throws InterruptedException {
        Thread thread = Thread.startVirtualThread(() -> {
            try {
                task.run();
            } catch (InterruptedException expected) { }
        });
        while (state == Thread.State.RUNNABLE ? !isSpinning : thread.getState() != state) Thread.sleep(1);
        System.out.print(name + ":");
        for (var frame : thread.getStackTrace()) {
            if (frame.getClassName().equals("Main") || frame.getClassName().endsWith("VirtualThread") && state == Thread.State.WAITING) {
                System.out.print(" " + frame.getMethodName());
            }
        }
        System.out.println();
        thread.interrupt();
        return thread;
    }

    public static void main(String[] args) throws Exception {
        trace("parked", Thread.State.WAITING, () -> LockSupport.park()).join();
        trace("asleep", Thread.State.TIMED_WAITING, () -> Thread.sleep(60_000)).join();
        trace("waiting", Thread.State.WAITING, () -> { synchronized (lock) { lock.wait(); } }).join();
        trace("running", Thread.State.RUNNABLE, Main::spin).join();
        Thread blocked;
        synchronized (lock) {
            blocked = trace("blocked", Thread.State.BLOCKED, () -> { synchronized (lock) { } });
        }
        blocked.join();
        System.out.println("ended: " + blocked.getStackTrace().length);
    }
}
