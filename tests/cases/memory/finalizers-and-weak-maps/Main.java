// Finalizers, resurrection, clones that finalize, weak maps, interned strings and thread locals.
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

@SuppressWarnings({"deprecation", "removal"})
public class Main {
    static final AtomicInteger finalized = new AtomicInteger();
    static volatile Object saved;

    static class Counted implements Cloneable {
        Object copy() throws CloneNotSupportedException { return clone(); }
        @Override protected void finalize() { finalized.incrementAndGet(); throw new IllegalStateException("ignored"); }
    }

    static class Phoenix {
        final int[] inner = {42};
        @Override protected void finalize() { finalized.incrementAndGet(); saved = this; }
    }

    static boolean eventually(BooleanSupplier condition) throws InterruptedException {
        for (int i = 0; i < 200 && !condition.getAsBoolean(); i++) { System.gc(); System.runFinalization(); Thread.sleep(5); }
        return condition.getAsBoolean();
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 100; i++) new Counted().copy();
        System.out.println("originals and clones: " + eventually(() -> finalized.get() == 200));

        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        saved = new Phoenix();
        Reference<Object> weak = new WeakReference<>(saved), phantom = new PhantomReference<>(saved, queue);
        saved = null;
        System.out.println("resurrected: " + eventually(() -> saved != null) + " " + ((Phoenix) saved).inner[0]
            + " weak=" + weak.get() + " phantom=" + queue.poll());
        saved = null;
        System.out.println("gone: " + eventually(phantom::isEnqueued) + " finalized " + finalized);

        Map<Object, Integer> map = new WeakHashMap<>();
        List<Object> kept = new ArrayList<>();
        for (int i = 0; i < 1000; i++) map.put(i % 10 == 0 && kept.add(new Object()) ? kept.get(i / 10) : new Object(), i);
        System.out.println("weak map: " + eventually(() -> map.size() == 100) + " " + map.get(kept.get(7)));

        Reference<String> interned = new WeakReference<>(("made " + kept.size()).intern()), literal = new WeakReference<>("literal");
        System.out.println("interned: " + eventually(() -> interned.get() == null) + " " + literal.get());

        ThreadLocal<Object> local = new ThreadLocal<>();
        Thread thread = new Thread(() -> { local.set(new int[10]); saved = new WeakReference<>(local.get()); });
        thread.start();
        thread.join();
        System.out.println("thread local: " + eventually(() -> ((Reference<?>) saved).get() == null));
    }
}
