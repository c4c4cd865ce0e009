public class Main {
    public static void main(String[] args) {
        int size = Table.size;
    }
}

class Table {
    static int size;

    static {
        System.out.println("main starts initializing");
        Thread reader = new Thread(new Reader(), "reader");
        reader.start();
        try {
            reader.join(300);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        size = 42;
        System.out.println("main finishes initializing");
    }
}

class Reader implements Runnable {
    @Override
    public void run() {
        int size = Table.size;
        System.out.println("reader sees " + size);
    }
}
