// The classes named Seed... get damaged. Between them they use nearly every instruction and attribute.
// Only those named ...Modern... may use what a class file of version 46 cannot hold.

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.function.Supplier;

interface Shape {
    int sides();
}

class Polygon implements Shape {
    protected int corners;

    Polygon(int corners) {
        this.corners = corners;
    }

    public int sides() {
        return corners;
    }
}

class Square extends Polygon {
    Square() {
        super(4);
    }
}

class Triangle extends Polygon {
    Triangle() {
        super(3);
    }
}

public class Seeds {
    public static long run() {
        return mix(7, 1L << 40, 2.5f, -0.75) + choose(2) + choose(1000);
    }

    static long mix(int i, long l, float f, double d) {
        i = (i + 3) * (i - 200) / 5 % 1000 << 1 >> 2 >>> 1 & 0x7777 | ~i ^ -i;
        l = (l + i) * (l - 1) / 7 % 100000 << i >> 3 >>> 1 & 0xffffffffffL | ~l ^ -l;
        f = -(f + i) * (f - l) / 2 % 9 + (float) d;
        d = -(d + f) * (d - l) / (i + 1.0) % 11;
        i += 300;
        boolean ordered = l > i && f < d || d >= 0 && f > 1;
        return (byte) i + (char) l + (short) f + (int) d + (long) f + (long) d + (ordered ? 1 : 0);
    }

    static int choose(int key) {
        switch (key) {
            case 1: return 10;
            case 2: key++; break;
            case 3: return 30;
            default:
        }
        switch (key) {
            case -5: return 1;
            case 1000: return 2;
            default: return key;
        }
    }

    public static class Vectors {
        static final long BIG = 1L << 33;
        static final String NAME = "vectors";
        private long total;

        public static double run() throws Exception {
            int[] ints = {1, 2};
            long[] longs = {BIG};
            byte[] bytes = {1};
            char[] chars = {'a'};
            short[] shorts = {5};
            float[] floats = {1f};
            double[][] grid = new double[2][3];
            boolean[] flags = {true};
            String[] names = {NAME, null};
            Vectors self = new Vectors();
            long sum = longs[0]++ + self.total++ + ints[1]++ + (grid[1][2] = floats[0]) > 0 ? 1 : 0;
            Object[] mixed = flags[0] ? names : grid;
            Serializable some = sum > 0 ? ints : mixed;
            Cloneable copy = ints.clone();
            for (Object each : mixed) sum += each instanceof String ? ((String) each).length() : 0;
            return sum + bytes[0] + chars[0] + shorts[0] + grid[1][2] + (some == copy ? 1 : 0);
        }
    }

    public static class Joins extends Polygon {
        private final Shape inner;

        Joins(boolean square) {
            this(square ? new Square() : new Triangle(), square ? 1 : 2);
        }

        Joins(Polygon inner, int extra) {
            super(extra > 1 ? inner.sides() : extra);
            this.inner = inner;
        }

        @Override
        public int sides() {
            return super.sides() + inner.sides() + corners;
        }

        class Part {
            int count() {
                return sides();
            }
        }

        public static int run() {
            Polygon shape = null;
            int sum = 0;
            for (int i = 0; i < 3; i++) {
                if (shape != null) sum += shape.sides();
                shape = i == 0 ? new Square() : new Joins(i > 1);
            }
            Shape[] shapes = sum > 2 ? new Square[] {new Square()} : new Triangle[1];
            return sum + shapes[0].sides() + new Joins(true).new Part().count();
        }
    }

    public static class Failures {
        private static final Object LOCK = new Object();
        static volatile int steps;

        @Deprecated
        static int risky(int kind) throws IOException {
            try (ByteArrayOutputStream out = new ByteArrayOutputStream()) {
                if (kind == 0) throw new IOException();
                return out.size() / (kind - 1);
            } finally {
                steps++;
            }
        }

        public static int run() {
            long sum = 0;
            for (int kind = 0; kind < 3; kind++) {
                try {
                    synchronized (LOCK) {
                        sum += risky(kind);
                    }
                } catch (IOException | ArithmeticException expected) {
                    sum += 10;
                }
            }
            return (int) sum + steps;
        }
    }

    public static class Guarded<T extends Number> extends AbstractList<T> implements Cloneable {
        private final List<T> items = new ArrayList<>();

        @Override
        public T get(int index) {
            return items.get(index);
        }

        @Override
        public int size() {
            return items.size();
        }

        int touch(Guarded<T> other, AbstractList<T> plain, Object any) throws CloneNotSupportedException {
            other.modCount = modCount + plain.size();
            super.removeRange(0, 0);
            return super.clone() == any || other.clone() == plain ? 0 : other.modCount;
        }

        public static int run() throws CloneNotSupportedException {
            Guarded<Integer> list = new Guarded<>();
            list.items.add(5);
            return list.touch(list, new ArrayList<Integer>(list), null) + list.get(0);
        }
    }

    public interface Modern extends Shape {
        double RATIO = 1.5;

        @Override
        default int sides() {
            return 6;
        }

        static int run() {
            int base = Modern.class.getSimpleName().length();
            IntBinaryOperator add = (a, b) -> a + b + base;
            Supplier<Square> maker = Square::new;
            Modern anonymous = new Modern() {
                @Override
                public int sides() {
                    return Modern.super.sides() + 1;
                }
            };
            return add.applyAsInt(maker.get().sides(), anonymous.sides()) + ("n" + base).length();
        }
    }
}
