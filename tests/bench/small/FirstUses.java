import java.util.function.IntUnaryOperator;

/** A first lambda, string concatenation and {@code String.format}. */
public class FirstUses {
    public static void main(String[] args) {
        int step = args.length + 2;
        IntUnaryOperator next = value -> value + step;
        String text = "after " + step + " comes " + next.applyAsInt(step);
        System.out.println(String.format("%s, %d times", text, step));
    }
}
