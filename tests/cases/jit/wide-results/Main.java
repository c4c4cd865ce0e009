// A call's long result takes the place of two arguments. While the call runs, the second of them is no root.
public class Main {
    static Object kept = "kept";
    static int round;

    static long collecting(int number, Object object) {
        if (number % 50_000 == 49_999) System.gc();
        return (0x7ff00001L << 32) + number + object.hashCode();
    }

    static long step() {
        long sum = 0;
        // The first result leaves bits that are no address where the second call's reference would be.
        for (int i = 0; i < 2; i++) sum ^= collecting(round + i, kept) + 1;
        return sum;
    }

    public static void main(String[] args) {
        long total = 0;
        for (round = 0; round < 400_000; round++) total += step();
        System.out.println(total);
    }
}
