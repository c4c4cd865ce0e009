/** A thread that needs a class while another initializes it. */
public class Waiting {
    static class Slow {
        static int value;

        static {
            Thread reader = new Thread(Waiting::read, "reader");
            reader.start();
            try {
                while (!isReading) Thread.sleep(1);
                // Nothing in Java shows that a thread waits for a class, and it is a few instructions away from that.
                for (int i = 0; i < 20; i++) Thread.sleep(1);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            value = 1;
        }
    }

    static volatile boolean isReading;

    static void read() {
        isReading = true;
        System.out.println(Slow.value);
    }

    public static void main(String[] args) throws Exception { Class.forName("Waiting$Slow"); }
}
