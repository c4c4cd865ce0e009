// What only Java 8 still has: Thread.stop, suspend and resume, and a security manager that inspects the stack.
import java.security.*;
import java.util.concurrent.CountDownLatch;

@SuppressWarnings("deprecation")
public class Main {
    static volatile long spins;

    static void stop(String label, Try.Step work) throws Exception {
        CountDownLatch started = new CountDownLatch(1);
        Thread thread = new Thread(() -> Try.kind(label, () -> { synchronized (Main.class) { started.countDown(); return work.run(); } }));
        thread.start();
        started.await();
        Thread.sleep(20);
        thread.stop();
        thread.join();
    }

    public static void main(String[] args) throws Exception {
        stop("spinning", () -> { while (true) spins++; });
        stop("sleeping", () -> { Thread.sleep(1_000_000); return null; });
        stop("waiting", () -> { Main.class.wait(); return null; });
        Try.kind("itself", () -> { Thread.currentThread().stop(); return null; });

        Thread spinner = new Thread(() -> { while (true) spins++; });
        spinner.setDaemon(true);
        spinner.start();
        spinner.suspend();
        long before = spins;
        Thread.sleep(30);
        System.out.println("suspended: " + (spins == before));
        spinner.resume();
        while (spins == before) Thread.yield();
        spinner.suspend();

        Try.text("checked", () -> AccessController.doPrivileged((PrivilegedExceptionAction<?>) () -> { throw new java.io.IOException("io"); }));
        Try.text("unchecked", () -> AccessController.doPrivileged((PrivilegedAction<?>) () -> { throw new IllegalStateException("state"); }));
        System.setSecurityManager(new SecurityManager());
        Try.kind("allowed property", () -> System.getProperty("file.separator"));
        Try.text("secret property", () -> System.getProperty("user.home"));
        Try.kind("privileged by the program", () -> AccessController.doPrivileged((PrivilegedAction<?>) () -> System.getProperty("user.home")));
        Try.kind("privileged by the JDK", () -> String.format("%,d %s", 1234567, java.time.ZoneId.of("Asia/Tokyo")));
        Try.text("file", () -> new java.io.FileInputStream("/etc/passwd"));
        Try.text("loader", () -> new ByteLoader());
    }
}
