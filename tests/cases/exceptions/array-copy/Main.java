// Every way in which System.arraycopy fails, and what it has copied by then.
import java.util.Arrays;

public class Main {
    static void copy(Object from, int start, Object to, int at, int count) {
        Try.text(start + " " + at + " " + count, () -> { System.arraycopy(from, start, to, at, count); return Arrays.deepToString(new Object[] {to}); });
    }

    public static void main(String[] args) {
        int[] ints = {1, 2, 3, 4};
        String[] strings = {"a", "b", "c"};
        for (Object array : new Object[] {ints, strings}) {
            copy(array, -1, array, 0, 1);
            copy(array, 0, array, -1, 1);
            copy(array, 0, array, 0, -1);
            copy(array, 3, array, 0, 2);
            copy(array, 0, array, 3, 2);
            copy(array, Integer.MAX_VALUE, array, 0, Integer.MAX_VALUE);
            copy(array, 5, array, 0, 0);
            copy(array, 0, array, 1, 2);
            copy(array, 1, array, 0, 2);
            copy(array, 0, "text", 0, 0);
            copy("text", 0, array, 0, 0);
            copy(array, 0, new long[4], -1, 0);
            copy(new boolean[4], 0, array, 0, 0);
            copy(null, 0, array, 0, 0);
        }
        copy(new byte[1], 0, new boolean[1], 0, 1);
        String[] partly = new String[3];
        copy(new Object[] {"x", 1, "z"}, 0, partly, 0, 3);
        System.out.println(Arrays.toString(partly));
        copy(new Integer[] {null, 1}, 0, partly, 0, 2);
        copy(new Integer[] {null, 1}, 0, partly, 0, 1);
        copy(new int[][] {ints}, 0, new long[1][], 0, 1);
        copy(new int[][] {ints}, 0, new Cloneable[1], 0, 1);
    }
}
