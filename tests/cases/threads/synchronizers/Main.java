// The locks, queues and atomics of java.util.concurrent under contention. No update may be lost.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;

public class Main {
    interface Work { void run(int worker) throws Exception; }

    static final int WORKERS = 6, ROUNDS = 2000;
    static long plain;
    static volatile int turn;

    static void together(Work work) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(WORKERS);
        List<Callable<Void>> tasks = new ArrayList<>();
        for (int i = 0; i < WORKERS; i++) { int worker = i; tasks.add(() -> { work.run(worker); return null; }); }
        for (Future<Void> done : pool.invokeAll(tasks)) done.get();
        pool.shutdown();
    }

    static void counting(String label, Work round) throws Exception {
        plain = 0;
        together(worker -> { for (int i = 0; i < ROUNDS; i++) round.run(i); });
        System.out.println(label + " " + plain);
    }

    /** Gives others the chance to break in. */
    static void increment(int round) {
        long seen = plain;
        if (round % 100 == 0) Thread.yield();
        plain = seen + 1;
    }

    public static void main(String[] args) throws Exception {
        counting("synchronized", i -> { synchronized (Main.class) { increment(i); } });
        for (Lock lock : Arrays.asList(new ReentrantLock(), new ReentrantLock(true), new ReentrantReadWriteLock().writeLock(), new StampedLock().asWriteLock())) {
            counting(lock.getClass().getSimpleName(), i -> { lock.lock(); try { increment(i); } finally { lock.unlock(); } });
        }
        Semaphore permit = new Semaphore(1);
        counting("Semaphore", i -> { permit.acquire(); increment(i); permit.release(); });
        AtomicBoolean spin = new AtomicBoolean();
        counting("spin lock", i -> { while (!spin.compareAndSet(false, true)) { } plain++; spin.set(false); });

        for (BlockingQueue<Integer> queue : Arrays.<BlockingQueue<Integer>>asList(new ArrayBlockingQueue<>(3), new LinkedBlockingDeque<>(5),
                new SynchronousQueue<>(), new SynchronousQueue<>(true), new LinkedTransferQueue<>(), new PriorityBlockingQueue<>())) {
            LongAdder sum = new LongAdder();
            together(worker -> { for (int i = 0; i < 500; i++) if (worker % 2 == 0) queue.put(i); else sum.add(queue.take()); });
            System.out.println(queue.getClass().getSimpleName() + " " + sum);
        }

        List<Long> phases = new CopyOnWriteArrayList<>();
        AtomicLong arrivals = new AtomicLong();
        CyclicBarrier barrier = new CyclicBarrier(WORKERS, () -> phases.add(arrivals.get()));
        Phaser phaser = new Phaser(WORKERS);
        together(worker -> { for (int i = 0; i < 4; i++) { arrivals.incrementAndGet(); barrier.await(); phaser.arriveAndAwaitAdvance(); } });
        System.out.println(phases + " " + phaser.getPhase());
        Exchanger<Integer> exchanger = new Exchanger<>();
        AtomicInteger exchanged = new AtomicInteger();
        together(worker -> exchanged.addAndGet(exchanger.exchange(worker)));
        together(worker -> { for (int i = worker; i < 30; i += WORKERS) { while (turn != i) { } turn++; } });
        System.out.println("exchanged " + exchanged + ", turns " + turn);

        ConcurrentMap<Integer, Integer> hashed = new ConcurrentHashMap<>(), sorted = new ConcurrentSkipListMap<>();
        together(worker -> { for (int i = 0; i < ROUNDS; i++) { hashed.merge(i % 97, i, Integer::sum); sorted.merge(i % 97, i, Integer::sum); } });
        System.out.println(hashed.equals(sorted) + " " + sorted.hashCode());
        int[] numbers = new Random(1).ints(30_000).toArray();
        Arrays.parallelSort(numbers);
        System.out.println(Arrays.hashCode(numbers) + " " + IntStream.range(0, 20_000).parallel().boxed()
            .collect(Collectors.groupingByConcurrent(i -> i % 3, ConcurrentSkipListMap::new, Collectors.summingLong(i -> i))));

        Timer timer = new Timer();
        CountDownLatch ticks = new CountDownLatch(3);
        timer.schedule(new TimerTask() { public void run() { ticks.countDown(); } }, 1, 2);
        System.out.println("timer " + ticks.await(5, TimeUnit.MINUTES) + ", empty poll " + new DelayQueue<>().poll(3, TimeUnit.MILLISECONDS));
        timer.cancel();
    }
}
