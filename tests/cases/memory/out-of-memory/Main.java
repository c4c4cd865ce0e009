// OutOfMemoryError can be caught, again and again, whatever filled the heap, and soft references go first.
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.util.*;

public class Main {
    static class Node { Node next; long a, b, c, d, e, f, g, h, i, j, k, l; }

    static void fill(String label, Runnable work) {
        try {
            work.run();
            System.out.println(label + ": fitted");
        } catch (OutOfMemoryError e) {
            System.out.println(label + ": " + e.getClass().getName());
        }
    }

    public static void main(String[] args) throws Exception {
        Try.text("huge array", () -> new long[100_000_000]);
        Try.text("longest array", () -> new byte[Integer.MAX_VALUE]);
        Try.text("matrix", () -> new int[5000][5000]);
        SoftReference<byte[]> soft = new SoftReference<>(new byte[1 << 20]);
        for (int round = 0; round < 2; round++) {
            fill("nodes", () -> { for (Node head = null; ; ) { Node node = new Node(); node.next = head; head = node; } });
            fill("blocks", () -> { for (List<byte[]> all = new ArrayList<>(); ; ) all.add(new byte[1 << 20]); });
            fill("clones", () -> { int[] model = new int[1000]; for (List<int[]> all = new LinkedList<>(); ; ) all.add(model.clone()); });
            fill("reflective arrays", () -> { for (List<Object> all = new LinkedList<>(); ; ) all.add(java.lang.reflect.Array.newInstance(int.class, 999)); });
            fill("builder", () -> { for (StringBuilder text = new StringBuilder("x"); ; ) text.append(text.toString()); });
        }
        System.out.println("soft cleared: " + (soft.get() == null));
        fill("soft cache", () -> { List<Object> cache = new ArrayList<>(); for (int i = 0; i < 200; i++) cache.add(new SoftReference<>(new byte[1 << 20])); });
        fill("garbage", () -> { for (int i = 0; i < 100; i++) Arrays.fill(new byte[8 << 20], 0, 1, (byte) 1); });
        fill("direct garbage", () -> { for (int i = 0; i < 40; i++) ByteBuffer.allocateDirect(4 << 20); });
        fill("direct", () -> ByteBuffer.allocateDirect(64 << 20));

        Thread thread = new Thread(() -> { for (List<long[]> all = new LinkedList<>(); ; ) all.add(new long[500]); });
        thread.setUncaughtExceptionHandler((t, e) -> System.out.println("uncaught " + e.getClass().getName()));
        thread.start();
        thread.join();
        System.out.println("still here");
    }
}
