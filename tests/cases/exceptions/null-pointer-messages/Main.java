import java.util.*;
import java.util.function.*;

/** What a NullPointerException says of the action and of the expression. The classes have no local variable names. */
public class Main {
    static Main shared;
    static int[][][][][][][] deep = new int[1][1][1][1][1][1][];
    Main next;
    long wide;
    int index;
    Main[] many;

    static Main none(Object o, String[] s, StringBuilder b, List<String> l, long j) { return null; }
    static int one() { return 1; }
    private void hidden(double d, int i) {}
    Main self() { return this; }

    void parameters(int which, long skipped, Main first, Main second) {
        if (which == 0) first.index++;
        if (which == 1) next.next = second;
        if (which == 2) { second = shared; second.index++; }
        if (which == 3) first.index++;
        if (which == 4) second.index++;
    }

    static void inLoop(Main node) {
        for (;;) node = node.next;
    }

    static void afterBranch(Main node, boolean store) {
        if (store) node = shared;
        node.self();
    }

    static void afterElse(Main node, boolean keep) {
        if (keep) one(); else node = shared;
        node.self();
    }

    static void inHandler(Main node) {
        node = shared;
        try { throw new IllegalStateException(); } catch (IllegalStateException e) { node.self(); }
    }

    interface Action { void run() throws Throwable; }

    static void show(Action action) {
        try {
            action.run();
        } catch (Throwable t) {
            System.out.println(t);
        }
    }

    public static void main(String[] args) {
        Main main = new Main(), ring = new Main();
        ring.next = ring;
        show(() -> { boolean[] a = null; a[0] = true; });
        show(() -> { char[] a = null; a[0]++; });
        show(() -> { short[] a = null; a[0] = 1; });
        show(() -> { long[] a = null; a[0] = 1; });
        show(() -> { double[] a = null; a[0] += 1; });
        show(() -> { float[] a = null; a[0] = 1; });
        show(() -> main.many[0] = main);
        show(() -> main.index = main.many.length);
        show(() -> main.next.wide = 5);
        show(() -> main.next.wide++);
        show(() -> shared.hidden(1, 2));
        show(() -> main.self().next.self());
        show(() -> none(null, null, null, null, 0).index++);
        show(() -> ((Main) (Object) shared).self());
        show(() -> String.valueOf(1).concat(null));
        show(() -> ((List<?>) null).toArray(new Object[0]));
        show(() -> ((Object) null).equals(main));
        show(() -> { throw null; });
        show(() -> { synchronized (shared) { one(); } });
        show(() -> { Integer boxed = new HashMap<String, Integer>().get("x"); main.index = boxed; });
        show(() -> main.index = new HashMap<String, Integer>().get("x"));
        show(() -> { for (String each : new HashMap<String, List<String>>().get("")) one(); });
        show(() -> { switch ((String) null) { case "a": one(); } });
        show(() -> (main.index == 0 ? shared : main).self());
        show(() -> (new Main[200])[100].self());
        show(() -> { Main[] a = new Main[2000]; a[1000].self(); });
        show(() -> { Main[] a = new Main[2]; a[one()].self(); });
        show(() -> { Main[] a = new Main[2]; a[main.index].self(); });
        show(() -> { Main[] a = new Main[2]; a[main.index + 1].self(); });
        show(() -> { Main[] a = new Main[2]; int[] at = {0}; a[at[at[0]]].self(); });
        show(() -> deep[0][0][0][0][0][0][0] = 1);
        show(() -> ring.next.next.next.next.next.next.many[0].self());
        show(() -> new Main().next.self());
        show(() -> { Main a, b; (a = b = shared).self(); });
        for (int i = 0; i < 5; i++) { int which = i; show(() -> main.parameters(which, 0, null, null)); }
        show(() -> inLoop(main));
        show(() -> afterBranch(null, false));
        show(() -> afterElse(null, true));
        show(() -> inHandler(null));

        show(() -> { throw new NullPointerException(); });
        show(() -> { throw new NullPointerException("own"); });
        show(() -> { throw NullPointerException.class.getConstructor().newInstance(); });
        show(() -> Objects.requireNonNull(null));
        show(() -> System.arraycopy(null, 0, null, 0, 0));
        show(() -> ((Function<Main, Main>) Main::self).apply(null));
        show(() -> { try { shared.self(); } catch (NullPointerException e) { throw e.fillInStackTrace(); } });
        show(() -> new String((char[]) null));
        show(() -> "a".contains(null));
        show(() -> "a".compareTo(null));
        show(() -> "a".indexOf(null));
        show(() -> new StringBuilder((String) null));
        show(() -> Arrays.copyOf((int[]) null, 1));
        show(() -> Arrays.fill((int[]) null, 1));
        show(() -> new TreeMap<String, String>().put(null, ""));
    }
}
