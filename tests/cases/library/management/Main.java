// The management beans: deadlock detection, thread information, memory, class counts and the platform server.
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import javax.management.*;

public class Main {
    public interface CounterMBean { int getCount(); void add(int amount); }

    public static class Counter implements CounterMBean {
        int count;
        public int getCount() { return count; }
        public void add(int amount) { count += amount; }
    }

    static Thread daemon(String name, Callable<?> work) {
        Thread thread = new Thread(new FutureTask<>(work), name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    public static void main(String[] args) throws Exception {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        System.out.println("before: " + Arrays.toString(threads.findDeadlockedThreads()));
        Object monitor = new Object();
        ReentrantLock lock = new ReentrantLock();
        CountDownLatch both = new CountDownLatch(2);
        daemon("a", () -> { synchronized (monitor) { both.countDown(); both.await(); lock.lock(); return null; } });
        daemon("b", () -> { lock.lock(); both.countDown(); both.await(); synchronized (monitor) { return null; } });
        long[] ids;
        while ((ids = threads.findDeadlockedThreads()) == null) Thread.sleep(5);
        Arrays.sort(ids);
        System.out.println("monitors alone: " + Arrays.toString(threads.findMonitorDeadlockedThreads()));
        for (ThreadInfo info : threads.getThreadInfo(ids, true, true)) {
            System.out.println(info.getThreadName() + " " + info.getThreadState() + " on " + info.getLockInfo().getClassName()
                + " of " + info.getLockOwnerName() + ", holds " + info.getLockedMonitors().length + " monitor and "
                + info.getLockedSynchronizers().length + " synchronizer, in " + info.getStackTrace()[0].getMethodName());
        }
        ThreadInfo own = threads.getThreadInfo(Thread.currentThread().getId());
        System.out.println(own.getThreadName() + " " + own.getThreadState() + " " + own.getStackTrace().length);
        System.out.println("counts: " + (threads.getThreadCount() > threads.getDaemonThreadCount())
            + " " + (threads.getCurrentThreadCpuTime() > 0) + " " + (threads.dumpAllThreads(false, false).length >= 3));

        long collections = collections();
        System.gc();
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        System.out.println("memory: " + (collections() > collections) + " " + (heap.getUsed() > 0 && heap.getUsed() <= heap.getMax())
            + " " + ManagementFactory.getMemoryPoolMXBeans().stream().allMatch(pool -> pool.getPeakUsage().getUsed() >= 0));

        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getName().equals("Metaspace")) System.out.println(pool.getType() + " " + (pool.getUsage().getUsed() > 0) + " " + pool.getUsage().getMax());
        }

        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        long unloaded = classes.getUnloadedClassCount();
        new ByteLoader().copy("Main").loadClass("Main");
        for (int i = 0; i < 20 && classes.getUnloadedClassCount() == unloaded; i++) System.gc();
        System.out.println("classes: " + (classes.getLoadedClassCount() > 300) + " " + (classes.getUnloadedClassCount() > unloaded));

        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        System.out.println("runtime: " + runtime.getName().matches("\\d+@.+") + " " + (runtime.getUptime() >= 0)
            + " " + runtime.getInputArguments().contains("-Duser.timezone=UTC") + " " + runtime.getSpecVersion());
        System.out.println("system: " + (ManagementFactory.getOperatingSystemMXBean().getAvailableProcessors() > 0));

        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName name = new ObjectName("test:type=Counter");
        server.registerMBean(new Counter(), name);
        server.invoke(name, "add", new Object[] {5}, new String[] {"int"});
        System.out.println("server: " + server.getAttribute(name, "Count") + " "
            + server.getAttribute(new ObjectName("java.lang:type=Memory"), "HeapMemoryUsage").getClass().getSimpleName());
    }

    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
    }
}
