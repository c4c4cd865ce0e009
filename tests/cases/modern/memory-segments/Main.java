// Arenas and memory segments, cleaners, and atomics on narrow types.
import java.lang.foreign.*;
import java.lang.invoke.*;
import java.lang.ref.Cleaner;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.*;

public class Main {
    static volatile byte narrow;

    public static void main(String[] args) throws Exception {
        for (Arena arena : new Arena[] {Arena.ofConfined(), Arena.ofShared()}) {
            MemorySegment segment = arena.allocateFrom(ValueLayout.JAVA_INT, 1, 2, 3, 4), text = arena.allocateFrom("héllo");
            System.out.println(Arrays.toString(segment.toArray(ValueLayout.JAVA_INT.withOrder(ByteOrder.BIG_ENDIAN))) + " " + text.getString(0));
            System.out.println(arena.allocate(8, 256).address() % 256 + " " + segment.mismatch(MemorySegment.ofArray(new int[] {1, 2, 0, 4})));
            Try.kind("past the end", () -> segment.get(ValueLayout.JAVA_INT, 16));
            System.out.println(CompletableFuture.supplyAsync(() -> Try.outcome(() -> segment.get(ValueLayout.JAVA_INT, 4), false), work -> new Thread(work).start()).get());
            arena.close();
            Try.text("closed", () -> segment.get(ValueLayout.JAVA_INT, 0));
        }
        VarHandle handle = MethodHandles.lookup().findStaticVarHandle(Main.class, "narrow", byte.class);
        System.out.println(handle.compareAndSet((byte) 0, (byte) -1) + " " + (byte) handle.getAndAdd((byte) 3) + " " + narrow);
        CountDownLatch cleaned = new CountDownLatch(1);
        Cleaner.create().register(new Object(), cleaned::countDown);
        do System.gc(); while (!cleaned.await(10, TimeUnit.MILLISECONDS));
        System.out.println("cleaned");
    }
}
