import java.io.File;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Locale;
import java.util.TreeMap;
import java.util.TreeSet;

/** Prints what a program can learn of how its VM was started. */
public class Surroundings {
    public static void main(String[] args) throws InterruptedException {
        System.out.println(new TreeMap<>(System.getProperties()));
        System.out.println(Arrays.toString(args));
        System.out.println(Charset.defaultCharset() + " " + Locale.getDefault() + String.format(" %,.2f", 1234.5));
        System.out.println(new TreeSet<>(Arrays.asList(new File(".").list())));
        System.out.println(Surroundings.class.getResource("Surroundings.class"));
        System.out.println(Surroundings.class.desiredAssertionStatus() + " " + Runtime.getRuntime().maxMemory());
        System.out.println(Thread.currentThread().getContextClassLoader() == Surroundings.class.getClassLoader());

        TreeSet<String> threads = new TreeSet<>();
        Thread.getAllStackTraces().keySet().forEach(thread -> threads.add(thread.toString()));
        Runnable first = () -> { };
        System.out.println(threads + " " + new Thread(first) + " " + first.getClass().getName().split("/")[0]);

        try {
            System.out.println(ByteBuffer.allocateDirect(40 << 20).capacity());
        } catch (OutOfMemoryError refused) {
            System.out.println(refused.getMessage());
        }
        try {
            System.out.println(descend(100_000));
        } catch (StackOverflowError overflow) {
            System.out.println("overflow");
        }
    }

    private static int descend(int depth) {
        return depth == 0 ? 0 : 1 + descend(depth - 1);
    }
}
