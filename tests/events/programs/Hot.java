import java.util.function.IntUnaryOperator;

/** Classes that are first needed from code that has been compiled by then, and loaders that are hot themselves. */
public class Hot {
    static class Late { static int value = 3; }
    static class Later implements IntUnaryOperator { public int applyAsInt(int x) { return x + Late.value; } }
    static class Oops extends RuntimeException { private static final long serialVersionUID = 1; }
    static class Plugin {}

    static int step(IntUnaryOperator operator, int i) {
        if (i == 250_000) throw new Oops();
        return operator.applyAsInt(i) + (i == 200_000 ? Late.value : 0);
    }

    public static void main(String[] args) throws Exception {
        IntUnaryOperator operator = x -> x;
        int sum = 0;
        for (int i = 0; i < 400_000; i++) {
            if (i == 300_000) operator = new Later();
            try {
                sum += step(operator, i);
            } catch (Oops e) {
                sum++;
            }
        }
        ClassLoader loader = new ByteLoader().copy("Hot$Plugin");
        for (int i = 0; i < 5000; i++) sum += loader.loadClass(i % 100 == 0 ? "Hot" : "Hot$Plugin").getName().length();
        System.out.println(sum);
    }
}
