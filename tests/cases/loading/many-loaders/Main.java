// 50,000 loaders, each with a class that holds 8 KB, fit a small heap only if they are unloaded.
import java.util.function.IntSupplier;

public class Main {
    public static class Plugin implements IntSupplier {
        static final byte[] BALLAST = new byte[8192];
        static int calls;
        public int getAsInt() { return ++calls; }
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = ByteLoader.bytes("Main$Plugin");
        int count = args.length > 0 ? Integer.parseInt(args[0]) : 50_000, sum = 0;
        for (int i = 0; i < count; i++) {
            Class<?> plugin = new ByteLoader().define("Main$Plugin", bytes);
            sum += ((IntSupplier) plugin.getConstructor().newInstance()).getAsInt();
        }
        System.out.println(sum);
    }
}
