import java.security.SecureRandom;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TimeZone;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** Prints the time and its zone, then a line for each source of random numbers. */
public class Fresh {
    public static void main(String[] args) {
        System.out.println(System.currentTimeMillis());
        System.out.println(new java.io.File(".").lastModified());
        System.out.println(String.format("%s", TimeZone.getDefault().getID()));
        System.out.println(new Random().nextLong());
        System.out.println(Math.random());
        System.out.println(ThreadLocalRandom.current().nextLong());
        System.out.println(new SplittableRandom().nextLong());
        System.out.println(new SecureRandom().nextLong());
        System.out.println(UUID.randomUUID());
    }
}
