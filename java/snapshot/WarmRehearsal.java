import java.util.Scanner;
import java.util.function.DoubleSupplier;

/** As {@link Rehearsal}, for a warm snapshot. Its lambda and concatenations have shapes that the warm-up lacks. */
public final class WarmRehearsal {
    private WarmRehearsal() { }

    public static void main(String[] args) {
        Rehearsal.main(args);
        Everyday.lambdas(3);
        Everyday.concatenation("text", 3, 4L, 0.5, 'c');
        System.out.println(Everyday.formatting());

        Scanner input = new Scanner(System.in);
        String line = input.nextLine();
        int whole = input.nextInt();
        double real = input.nextDouble();
        DoubleSupplier sum = () -> line.length() + whole + real;
        System.out.printf("%s %.1f%n", input.next() + (float) real + '=' + (long) whole + input.hasNext(), sum.getAsDouble());
        input.close();
    }
}
