// Math rounds as HotSpot's own routines do, which is not always as StrictMath does; and the intrinsics' edge cases.
import java.math.BigInteger;
import java.util.*;

public class Main {
    public static void main(String[] args) {
        System.out.println(Math.exp(1) + " " + StrictMath.exp(1));
        double[] inputs = {0, -0.0, 1e-300, 0.1, 0.5, 1, -1, 2, 3, 10, 100, 709, -745, 1e10, Double.NaN, 1 / 0.0, -1 / 0.0};
        for (double x : inputs) {
            System.out.println(x + ": " + Math.exp(x) + " " + Math.log(x) + " " + Math.log10(x) + " " + Math.sin(x) + " " + Math.cos(x)
                + " " + Math.tan(x) + " " + Math.pow(x, 3) + " " + Math.pow(x, 0.5) + " " + Math.pow(-2, x) + " " + Math.pow(1, x));
        }
        System.out.println(Math.sin(Math.PI) + " " + Math.cos(Math.PI / 2) + " " + Math.tan(Math.PI / 4) + " " + Math.pow(10, 22));

        for (double x : inputs) System.out.println(Math.cbrt(x) + " " + Math.tanh(x) + " " + Math.cbrt(x + 5) + " " + Math.tanh(x / 64));

        Random random = new Random(3);
        int hash = 0;
        for (int bits = 33; bits < 700; bits += 29) {
            BigInteger a = new BigInteger(bits, random), modulus = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
            hash = 31 * hash + a.multiply(modulus).hashCode() + a.pow(3).hashCode() + a.modPow(modulus.shiftRight(bits - 20), modulus).hashCode();
            hash += modulus.modPow(BigInteger.TEN, a.setBit(0)).hashCode();
        }
        System.out.println(hash);

        String text = "0123456789abcdefghijklmnopqrstuvwxyz";
        for (int i = 0; i <= text.length(); i++) {
            String changed = text.substring(0, i) + "\u00e9" + text.substring(i), wide = changed.replace('\u00e9', '\u4e2d');
            hash = 31 * hash + changed.compareTo(text) + text.substring(0, i).compareTo(text) + changed.indexOf(0xe9, i / 2);
            hash += new String(wide.toCharArray()).hashCode() + (changed.equals(changed.replace('\u00e9', 'e')) ? 1 : 0);
        }
        char[] units = new char[5];
        Arrays.fill(units, 1, 4, 'x');
        System.out.println(hash + " " + new String(units).replace('\0', '.'));
        for (int[] range : new int[][] {{3, 2}, {-1, 2}, {2, 6}}) {
            try {
                Arrays.fill(units, range[0], range[1], 'y');
            } catch (RuntimeException e) {
                System.out.println(e);
            }
        }
    }
}
