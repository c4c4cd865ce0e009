// Checks that are the same in every iteration still fail where, and only if, the loop gets to them.
public class Main {
    static class Box { int value = 2; int[] data = {1, 2, 3}; }

    static int done;

    static int sum(int count, Box box, Object maybe, int divisor, int index, int[] alias) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            done++;
            if (maybe instanceof Box) sum += ((Box) maybe).data[1];
            if (divisor != 0) sum += Integer.MIN_VALUE / divisor;
            if (i > 2) sum += box.value + box.data[index];
            alias[0] = i;
        }
        return sum;
    }

    static void show(String label, int count, Box box, Object maybe, int divisor, int index, int[] alias) {
        done = 0;
        try {
            System.out.println(label + " " + sum(count, box, maybe, divisor, index, alias) + " after " + done);
        } catch (RuntimeException e) {
            System.out.println(label + " " + e.getClass().getSimpleName() + " after " + done);
        }
    }

    static void store(Object[] array, Object value) {
        for (int i = 0; i < array.length; i++) array[i] = value;
    }

    public static void main(String[] args) {
        Box box = new Box();
        int total = 0;
        for (int i = 0; i < 30000; i++) {
            total += sum(6, box, i % 2 == 0 ? box : "text", i % 3, i % 3, new int[1]);
            store(i % 2 == 0 ? new Comparable<?>[2] : new Object[2], "x");
        }
        System.out.println(total);
        show("never reached", 3, null, null, 0, 9, new int[1]);
        show("not run", 0, null, 1.5, 0, 9, null);
        show("null", 6, null, null, 1, 0, new int[1]);
        show("index", 6, box, null, 1, -1, new int[1]);
        show("overflow", 1, box, 7L, -1, 0, new int[1]);
        show("alias", 6, box, box, 0, 0, box.data);
        show("empty", 6, box, box, 0, 0, new int[0]);
        try {
            store(new Comparable<?>[2], new Object());
        } catch (ArrayStoreException e) {
            System.out.println(e);
        }
    }
}
