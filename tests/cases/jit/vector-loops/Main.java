// Loops that can run in SIMD lanes, and look-alikes that cannot: with every short length, arrays that overlap or are
// missing, and ranges that run out of bounds half way.
import java.util.*;

public class Main {
    static class Data {
        final int[] ints;
        final long[] longs;
        final float[] floats;
        final double[] doubles;
        final byte[] bytes;
        final char[] chars;
        final short[] shorts;
        final boolean[] flags;

        Data(Random random, int length) {
            ints = random.ints(length).toArray();
            longs = random.longs(length).toArray();
            double[] edges = {0, -0.0, Double.NaN, 1 / 0.0, -1e30, 2.5, -3.5};
            doubles = random.doubles(length).map(x -> x < 0.2 ? edges[(int) (x * 35)] : 1000 * (x - 0.6)).toArray();
            floats = new float[length];
            bytes = new byte[length];
            chars = new char[length];
            shorts = new short[length];
            flags = new boolean[length];
            for (int i = 0; i < length; i++) {
                floats[i] = (float) doubles[length - 1 - i];
                bytes[i] = (byte) (chars[i] = (char) (shorts[i] = (short) random.nextInt()));
                flags[i] = random.nextBoolean();
            }
        }

        @Override
        public int hashCode() {
            return Arrays.deepHashCode(new Object[] {ints, longs, floats, doubles, bytes, chars, shorts, flags});
        }
    }

    interface Loop {
        long run(Data a, Data b, int from, int to, int k);
    }

    static final Loop[] LOOPS = {
        (a, b, from, to, k) -> { int s = k; for (int i = from; i < to; i++) s += a.ints[i] * b.ints[i]; return s; },
        (a, b, from, to, k) -> { long s = k; for (int i = from; i <= to; i++) s = s + a.ints[i] + b.longs[i + k] + 3; return s; },
        (a, b, from, to, k) -> { int x = 0, o = 0; for (int i = to; i > from; i--) { x ^= a.bytes[i] << k; o |= b.chars[i] & i; } return x + 7L * o; },
        (a, b, from, to, k) -> { long s = 0; for (byte value : a.bytes) s += value; for (short value : b.shorts) s ^= value; return s; },
        (a, b, from, to, k) -> { int i; for (i = from; i < to; i++) a.ints[i] = b.ints[i + k] + i; return i; },
        (a, b, from, to, k) -> { int i; for (i = to; i >= from; i--) a.ints[i] = Math.max(a.ints[i], b.ints[i - k] - 3 * i); return i; },
        (a, b, from, to, k) -> { for (int i = from; i < to; i++) { a.ints[i] = Math.abs(b.ints[i]) >>> k; b.ints[i + k] ^= a.ints[i] >> 3; } return 0; },
        (a, b, from, to, k) -> { for (int i = from, j = k; i < to; i++, j++) a.longs[i] = (b.longs[j] << k) - b.longs[j] * a.ints[i] >>> 5; return 0; },
        (a, b, from, to, k) -> { for (int i = from; i < to; i++) a.floats[i] = Math.min(-a.floats[i] * 0.5f + k, Math.abs(b.floats[i + k]) / b.ints[i]); return 0; },
        (a, b, from, to, k) -> { for (int i = to; i > from; i--) a.doubles[i] = Math.max(Math.sqrt(b.doubles[i - k]) + i, Math.rint(a.doubles[i]) - a.floats[i]); return 0; },
        (a, b, from, to, k) -> { for (int i = from; i < to; i++) { a.ints[i] = (int) b.doubles[i]; a.floats[i] = (float) Math.floor(b.doubles[i]); } return 0; },
        (a, b, from, to, k) -> { for (int i = from; i < to; i++) a.ints[i] = (int) b.floats[i] + (byte) a.ints[i] + (short) i; return 0; },
        (a, b, from, to, k) -> { for (int i = from; i < to; i++) a.bytes[i] = (byte) (b.bytes[i + k] * 3 ^ k); return 0; },
        (a, b, from, to, k) -> { for (int i = to; i > from; i--) a.chars[i] = (char) (b.chars[i + k] - 'a'); return 0; },
        (a, b, from, to, k) -> { for (int i = from; i < to; i++) a.shorts[i] = (short) (int) (b.doubles[i] * b.shorts[i]); return 0; },
        (a, b, from, to, k) -> { for (int i = from; i < to; i++) a.bytes[i] = (byte) (int) Math.ceil(b.doubles[i]); return 0; },
        (a, b, from, to, k) -> { for (int i = from; i < to; i++) a.flags[i] ^= b.flags[i + k]; return 0; },
        (a, b, from, to, k) -> { for (int i = from, j = 5; i < to; i++, j += 7) a.ints[i] = j; return 0; },
        (a, b, from, to, k) -> { int[] ints = k == 3 ? null : a.ints; int i = from; do ints[i] = k; while (++i < to); return i; },
        // Each of these depends on the order of its iterations.
        (a, b, from, to, k) -> { int s = 0; for (int i = from; i < to; i++) a.ints[i] = s += b.ints[i]; return s; },
        (a, b, from, to, k) -> { int s = 1, t = 0; for (int i = from; i < to; i++) t += s += b.ints[i]; return t; },
        (a, b, from, to, k) -> { int s = 1; for (int i = from; i < to; i++) s += s + b.ints[i]; return s; },
        (a, b, from, to, k) -> { int s = 1; for (int i = from; i < to; i++) s = (s ^ a.ints[i]) + b.ints[i]; return s; },
        (a, b, from, to, k) -> { float s = 0; for (int i = from; i < to; i++) s += a.ints[i]; return Float.floatToIntBits(s); },
        (a, b, from, to, k) -> { for (int i = from; i < to; i++) a.ints[i] += b.ints[9]; return 0; },
        (a, b, from, to, k) -> { for (int i = from; i < to; i++) a.ints[i] = b.ints[to - i]; return 0; },
        (a, b, from, to, k) -> { int last = 0; for (int i = from; i < to; i++) last = a.ints[i] += k; return last; },
    };

    public static void main(String[] args) {
        Random random = new Random(11);
        for (int index = 0; index < LOOPS.length; index++) {
            long hash = 0;
            int failures = 0;
            for (int round = 0; round < 2500; round++) {
                // Nothing fails until the loop is compiled.
                boolean isSafe = round < 2200;
                Data a = new Data(random, isSafe ? 50 : random.nextInt(50)), b = random.nextBoolean() ? a : new Data(random, 50);
                int from = isSafe ? 6 + random.nextInt(4) : random.nextInt(12) - 2;
                int to = isSafe ? 10 + random.nextInt(34) : random.nextInt(9) == 0 ? Integer.MAX_VALUE : random.nextInt(55);
                try {
                    hash += LOOPS[index].run(a, b, from, to, random.nextInt(12) - 5 & (isSafe && index == 7 ? 3 : -1));
                } catch (ArrayIndexOutOfBoundsException | NullPointerException e) {
                    failures++;
                }
                hash = 31 * hash + a.hashCode() + 3 * b.hashCode();
            }
            System.out.println(index + ": " + hash + ", " + failures + " failures");
        }
    }
}
