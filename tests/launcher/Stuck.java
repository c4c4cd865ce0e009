import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** Never ends, in the way that its argument names. */
public class Stuck {
    static class Joining {
        static {
            Thread other = new Thread(Joining::use, "other");
            other.start();
            try { other.join(); } catch (InterruptedException e) { throw new AssertionError(e); }
        }

        static void use() { }
    }

    public static void main(String[] args) throws Exception {
        Runnable enter = () -> { synchronized (args) { System.out.println("entered"); } };
        synchronized (args) {
            switch (args[0]) {
                case "locks":
                    ReentrantLock lock = new ReentrantLock();
                    new Thread(() -> { lock.lock(); enter.run(); }, "other").start();
                    while (!lock.isLocked()) Thread.yield();
                    lock.lock();
                    break;
                case "initializer":
                    Joining.use();
                    break;
                case "executor":
                    Executors.newSingleThreadExecutor().execute(() -> { });
                    break;
                default:
                    ((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, enter)).join();
            }
        }
    }
}
