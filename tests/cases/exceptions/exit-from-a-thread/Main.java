// System.exit on another thread runs the hooks while the rest go on, and a hook can halt with another code.
import java.util.concurrent.CountDownLatch;

public class Main {
    public static void main(String[] args) throws Exception {
        CountDownLatch exiting = new CountDownLatch(1), answered = new CountDownLatch(1);
        Runtime runtime = Runtime.getRuntime();
        Thread removed = new Thread(() -> System.out.println("removed hook"));
        runtime.addShutdownHook(removed);
        runtime.addShutdownHook(new Thread(() -> {
            exiting.countDown();
            Try.kind("hook", () -> { answered.await(); return "done"; });
            runtime.halt(42);
        }));
        System.out.println(runtime.removeShutdownHook(removed));
        new Thread(() -> { try { System.exit(3); } finally { System.out.println("never"); } }).start();
        exiting.await();
        Try.text("late hook", () -> { runtime.addShutdownHook(new Thread()); return null; });
        answered.countDown();
        Thread.sleep(Long.MAX_VALUE);
    }
}
