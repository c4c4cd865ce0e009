/** Two classes that go with their loader, in one collection. */
public class Unloading {
    static class First {}
    static class Second {}

    static void load() throws Exception {
        ByteLoader loader = new ByteLoader().copy("Unloading$First", "Unloading$Second");
        loader.init("Unloading$First");
        loader.init("Unloading$Second");
    }

    public static void main(String[] args) throws Exception {
        load();
        System.out.println("dropped");
        System.gc();
        System.out.println("collected");
    }
}
