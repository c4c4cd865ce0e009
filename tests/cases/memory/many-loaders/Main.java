// 50,000 loaders each define and run a class. Kept, their classes' statics alone would take 200 MB.
public class Main {
    public static class Tenant implements java.util.function.IntSupplier {
        static final int[] BALLAST = new int[1000];
        public int getAsInt() { return ++BALLAST[0]; }
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = ByteLoader.bytes("Main$Tenant");
        int sum = 0;
        for (int i = 0; i < 50_000; i++) {
            sum += ((java.util.function.IntSupplier) new ByteLoader().put("Main$Tenant", bytes).make("Main$Tenant")).getAsInt();
        }
        System.out.println(sum);
    }
}
