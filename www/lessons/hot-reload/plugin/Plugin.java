public class Plugin implements Runnable {
    @Override
    public void run() {
        System.out.println("Plugin says: first draft");
    }
}
