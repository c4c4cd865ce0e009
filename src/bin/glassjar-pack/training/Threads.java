import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

/** Threads, executors, locks and concurrent collections. */
public class Threads {
    public static void main(String[] args) throws Exception {
        CountDownLatch started = new CountDownLatch(1);
        Thread thread = new Thread(started::countDown);
        thread.start();
        started.await();
        thread.join();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(thread.getState())));
        LongAdder total = new LongAdder();
        CyclicBarrier barrier = new CyclicBarrier(2);
        Callable<Integer> task = () -> {
            total.add(ThreadLocalRandom.current().nextInt(3) + ThreadLocal.withInitial(() -> 1).get());
            TimeUnit.MILLISECONDS.sleep(1);
            return barrier.await();
        };
        ScheduledExecutorService timer = Executors.newScheduledThreadPool(2);
        timer.schedule(() -> 1, 1, TimeUnit.MILLISECONDS).get();
        for (ExecutorService pool : Arrays.asList(Executors.newFixedThreadPool(2), Executors.newCachedThreadPool(), timer)) {
            for (Future<Integer> result : pool.invokeAll(Arrays.asList(task, task))) result.get(9, TimeUnit.SECONDS);
            pool.shutdown();
            pool.awaitTermination(9, TimeUnit.SECONDS);
        }
        Executors.newSingleThreadExecutor().shutdownNow();
        CompletableFuture<Integer> future = CompletableFuture.supplyAsync(() -> 1).thenApply(n -> n + 1)
                .thenCompose(CompletableFuture::completedFuture).thenCombine(CompletableFuture.supplyAsync(() -> 2), Integer::sum);
        CompletableFuture.allOf(future.exceptionally(error -> 0).thenAccept(System.out::println), CompletableFuture.runAsync(() -> {})).join();
        ForkJoinPool.commonPool().submit(() -> 1).join();
        ReadWriteLock shared = new ReentrantReadWriteLock();
        for (Lock lock : Arrays.asList(new ReentrantLock(true), shared.readLock(), shared.writeLock(), new StampedLock().asWriteLock())) {
            lock.lock();
            lock.unlock();
        }
        new Semaphore(1).acquire();
        List<Integer> one = Collections.singletonList(1);
        System.out.println(Arrays.asList(new ArrayBlockingQueue<>(1, false, one), new LinkedBlockingQueue<>(one),
                new LinkedBlockingDeque<>(one), new PriorityBlockingQueue<>(one), new ConcurrentLinkedQueue<>(one),
                new ConcurrentLinkedDeque<>(one), new CopyOnWriteArrayList<>(one), new ConcurrentSkipListSet<>(one),
                new AtomicIntegerArray(1), new AtomicLongArray(1), new AtomicReferenceArray<>(1), new AtomicBoolean(),
                new AtomicReference<>(), new Phaser(), new TimeoutException(), new ExecutionException(null), new InterruptedException(),
                new CancellationException(), new CompletionException(null), RecursiveTask.class, RecursiveAction.class) + " " + total);
        new Timer(true).cancel();
    }
}
