// Thousands of threads at once, all kinds of hand-over between two, and daemons that do not keep the VM alive.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

public class Main {
    interface Work { void run() throws Exception; }

    static final int ROUNDS = 3000;
    static int turn;

    static Thread start(Work work) {
        Thread thread = new Thread(() -> { try { work.run(); } catch (Exception e) { e.printStackTrace(System.out); } });
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void alternate(int side) throws InterruptedException {
        for (int i = 0; i < ROUNDS; i++) synchronized (Main.class) {
            while (turn % 2 != side) Main.class.wait();
            turn++;
            Main.class.notify();
        }
    }

    static class Fibonacci extends RecursiveTask<Integer> {
        final int n;
        Fibonacci(int n) { this.n = n; }
        @Override protected Integer compute() {
            if (n < 2) return n;
            ForkJoinTask<Integer> left = new Fibonacci(n - 1).fork();
            return new Fibonacci(n - 2).compute() + left.join();
        }
    }

    public static void main(String[] args) throws Exception {
        CountDownLatch arrived = new CountDownLatch(1500), go = new CountDownLatch(1);
        AtomicInteger finished = new AtomicInteger();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 1500; i++) threads.add(start(() -> { arrived.countDown(); go.await(); Thread.sleep(1); finished.incrementAndGet(); }));
        arrived.await();
        System.gc();
        System.out.println("active " + Thread.activeCount());
        go.countDown();
        for (Thread thread : threads) thread.join();
        System.out.println("finished " + finished + ", active " + Thread.activeCount());

        start(() -> alternate(1));
        alternate(0);
        SynchronousQueue<Integer> there = new SynchronousQueue<>(), back = new SynchronousQueue<>();
        start(() -> { while (true) back.put(there.take() + 1); });
        int ball = 0;
        for (int i = 0; i < ROUNDS; i++) { there.put(ball); ball = back.take(); }
        System.out.println("ball " + ball + ", fibonacci " + new ForkJoinPool(3).invoke(new Fibonacci(20)));

        ReentrantLock lock = new ReentrantLock();
        lock.lock();
        Thread waiter = start(() -> { System.out.println(lock.tryLock(2, TimeUnit.MILLISECONDS)); Try.kind("lock", () -> { lock.lockInterruptibly(); return null; }); });
        while (waiter.getState() != Thread.State.WAITING) Thread.yield();
        waiter.interrupt();
        waiter.join();

        start(() -> { try { while (true) turn++; } finally { System.out.println("never"); } });
        long before = System.nanoTime();
        Thread.sleep(20);
        System.out.println("slept long enough " + (System.nanoTime() - before >= 20_000_000));
    }
}
