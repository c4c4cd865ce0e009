// Objects that hot code never lets escape, until a rare path needs them with their identity and their latest fields.
import java.util.*;

public class Main {
    static final class Cell {
        byte small;
        char unit;
        long wide;
        double real;
        Object next;
    }

    static Object kept;

    static long churn(int i, int rare) {
        Cell inner = new Cell(), outer = new Cell();
        int[] pair = {i, -i};
        outer.next = inner;
        inner.next = pair;
        for (int k = 0; k < 3; k++) {
            inner.small += (byte) (i * 77);
            inner.unit -= k;
            outer.wide = outer.wide * 31 + inner.small + pair[1];
            outer.real += inner.unit / 3.0;
            if (i == rare && k == 1) {
                kept = outer;
                System.gc();
                ((int[]) ((Cell) ((Cell) kept).next).next)[1] = 5;
            }
        }
        return outer.wide + (long) outer.real + (outer.next == inner ? 1 : 0);
    }

    static int caught(int i, int divisor) {
        Cell cell = new Cell();
        cell.wide = i;
        try {
            cell.wide += 7;
            cell.wide += i / divisor;
        } catch (ArithmeticException e) {
            return (int) -cell.wide;
        }
        return (int) cell.wide;
    }

    static int boxes(int i) {
        Integer first = i, second = i;
        return first + (first == second ? 1 : 0);
    }

    static int iterate(List<Integer> list, int rare) {
        int sum = 0;
        for (int value : list) {
            sum += value;
            if (value == rare) list.add(0);
        }
        return sum;
    }

    public static void main(String[] args) {
        long sum = 0;
        List<Integer> list = new ArrayList<>(Arrays.asList(1, 2, 3, 4));
        for (int i = 0; i < 60000; i++) sum += churn(i, 59000) + caught(i, i % 20000 - 19999) + boxes(i % 300) + iterate(list, -1);
        System.out.println(sum + " " + ((Cell) kept).wide + " " + (int) ((Cell) ((Cell) kept).next).unit);
        try {
            iterate(list, 2);
        } catch (ConcurrentModificationException e) {
            System.out.println("modified " + list);
        }
    }
}
