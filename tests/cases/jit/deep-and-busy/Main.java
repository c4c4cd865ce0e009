// Compiled recursion goes as deep as the Java stack allows, and compiled loops let other threads run.
public class Main {
    static final Object LOCK = new Object();
    static volatile boolean stop;
    static int counter;

    static long deep(int n) {
        if (n == 0) return 0;
        long[] own = {n, 2 * n};
        int[] garbage = new int[n % 64];
        synchronized (LOCK) {
            return deep(n - 1) + own[n & 1] + garbage.length;
        }
    }

    static int forever(int n) { return forever(n + 1) + 1; }

    static int branch(int n) { return stop || n == 0 ? 1 : branch(n - 1) + branch(n - 1); }

    public static void main(String[] args) throws Exception {
        Thread deep = new Thread(null, () -> {
            long sum = 0;
            for (int i = 0; i < 4; i++) sum += deep(60000);
            System.out.println(sum + " " + Thread.holdsLock(LOCK));
        }, "deep", 64 << 20);
        deep.start();
        deep.join();

        for (int i = 0; i < 5; i++) {
            try {
                forever(0);
            } catch (StackOverflowError e) {
                System.out.println("overflow in " + e.getStackTrace()[0].getMethodName());
            }
        }

        Thread[] threads = {
            new Thread(() -> { while (!stop) { } }),
            new Thread(() -> branch(60)),
            new Thread(() -> { for (int i = 0; i < 200000; i++) synchronized (LOCK) { counter++; } }),
            new Thread(() -> { for (int i = 0; i < 200000; i++) synchronized (LOCK) { counter += 2; } }),
        };
        for (Thread thread : threads) thread.start();
        threads[2].join();
        threads[3].join();
        stop = true;
        for (Thread thread : threads) thread.join();
        System.out.println(counter);
    }
}
