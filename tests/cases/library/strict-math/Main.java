import java.util.*;
import java.util.function.*;

/** StrictMath is specified to the last bit. Prints a hash of each function's results in each range. */
public class Main {
    static final int SAMPLES = Integer.getInteger("samples", 1500);
    static final double[] SPECIAL = {
        0.0, -0.0, 1, -1, 0.5, -0.5, 2, -2, 3, 10, 22, 1000, 710.2, -710.2, 711, -745, 1e22, 1e-9, 1 + 1e-7, 1 - 1e-7,
        Math.PI, Math.PI / 2, Math.PI / 4, 3 * Math.PI / 2, Math.E, Double.MIN_VALUE, Double.MIN_NORMAL, Double.MAX_VALUE,
        Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY,
    };

    public static void main(String[] args) {
        unary("sin", StrictMath::sin);
        unary("cos", StrictMath::cos);
        unary("tan", StrictMath::tan);
        unary("asin", StrictMath::asin);
        unary("acos", StrictMath::acos);
        unary("atan", StrictMath::atan);
        unary("exp", StrictMath::exp);
        unary("expm1", StrictMath::expm1);
        unary("log", StrictMath::log);
        unary("log10", StrictMath::log10);
        unary("log1p", StrictMath::log1p);
        unary("sqrt", StrictMath::sqrt);
        unary("cbrt", StrictMath::cbrt);
        unary("sinh", StrictMath::sinh);
        unary("cosh", StrictMath::cosh);
        unary("tanh", StrictMath::tanh);
        binary("atan2", StrictMath::atan2);
        binary("pow", StrictMath::pow);
        binary("hypot", StrictMath::hypot);
        binary("remainder", StrictMath::IEEEremainder);
        System.out.println(new Random(7).nextGaussian());
    }

    static void unary(String name, DoubleUnaryOperator function) {
        binary(name, (x, y) -> function.applyAsDouble(x));
    }

    static void binary(String name, DoubleBinaryOperator function) {
        long hash = 0;
        for (double x : SPECIAL) for (double y : SPECIAL) hash = mix(hash, function.applyAsDouble(x, y));
        System.out.print(name + " " + Long.toHexString(hash));
        Random random = new Random(42);
        List<DoubleSupplier> ranges = Arrays.asList(
            () -> 2 * random.nextDouble() - 1,
            () -> 60 * random.nextDouble() - 30,
            () -> Math.scalb(random.nextDouble() - 0.5, random.nextInt(90) - 60),
            () -> random.nextInt(100) * (Math.PI / 2) + Math.scalb(random.nextDouble(), -random.nextInt(60)),
            () -> 1 + Math.scalb(random.nextDouble() - 0.5, -random.nextInt(40)),
            () -> Double.longBitsToDouble(random.nextLong()));
        for (DoubleSupplier range : ranges) {
            hash = 0;
            for (int i = 0; i < SAMPLES; i++) hash = mix(hash, function.applyAsDouble(range.getAsDouble(), range.getAsDouble()));
            System.out.print(" " + Long.toHexString(hash));
        }
        System.out.println();
    }

    static long mix(long hash, double value) { return Long.rotateLeft(hash, 7) * 31 + Double.doubleToLongBits(value); }
}
