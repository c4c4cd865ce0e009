// A seeded property test of the collector. Random edits go to an object graph and to a model of it made of ints; after
// any mix of collections the two must agree, hashes and locks must hold, and weak references must follow reachability.
import java.lang.ref.WeakReference;
import java.util.*;

public class Main {
    static final int ROOTS = 64, EDGES = 4, STEPS = 12_000;
    static final Node[] roots = new Node[ROOTS];

    static class Node implements Cloneable {
        int id;
        Node first;
        /** Sometimes large enough never to move. */
        Node[] others;
        byte[] payload;

        Node edge(int index) { return index == 0 ? first : others[others.length - index]; }
        void link(int index, Node to) { if (index == 0) first = to; else others[others.length - index] = to; }
        Node copy() throws CloneNotSupportedException { Node copy = (Node) clone(); copy.others = others.clone(); return copy; }
    }

    final Random random;
    final int[] rootIds = new int[ROOTS], hashes = new int[STEPS + 1], sizes = new int[STEPS + 1], fills = new int[STEPS + 1];
    final int[][] edges = new int[STEPS + 1][EDGES];
    final List<WeakReference<Node>> weak = new ArrayList<>(Collections.singleton(null));

    Main(long seed) { random = new Random(seed); }

    public static void main(String[] args) throws Exception {
        for (long seed = 1; seed <= Long.getLong("seeds", 4); seed++) {
            Arrays.fill(roots, null);
            Main test = new Main(seed);
            long reached = 0;
            for (int round = 0; round < 6; round++) {
                test.editHolding(5, STEPS / 6);
                if (round % 2 == 1) System.gc();
                reached += test.check(round % 2 == 1);
            }
            System.out.println("seed " + seed + ": " + reached + " nodes checked");
        }
    }

    /** Edits below frames that hold and lock nodes. */
    void editHolding(int depth, int steps) throws Exception {
        Node held = pick();
        if (depth == 0) { for (int i = 0; i < steps; i++) edit(); return; }
        Object lock = held == null ? this : held;
        int id = idOf(held);
        synchronized (lock) {
            editHolding(depth - 1, steps);
            require(Thread.holdsLock(lock) && idOf(held) == id, "a frame's node changed");
        }
    }

    static int idOf(Node node) { return node == null ? 0 : node.id; }

    Node pick() {
        Node node = roots[random.nextInt(ROOTS)];
        for (int hops = random.nextInt(6); node != null && hops > 0; hops--) {
            Node next = node.edge(random.nextInt(EDGES));
            if (next != null) node = next;
        }
        return node;
    }

    void edit() throws Exception {
        Node from = pick(), to = pick();
        int choice = random.nextInt(10), index = random.nextInt(EDGES);
        if (choice < 6) to = create(choice == 0 ? to : null);
        if (choice == 6 && from != null && to != null) {
            System.arraycopy(to.others, to.others.length - 3, from.others, from.others.length - 3, 3);
            System.arraycopy(edges[to.id], 1, edges[from.id], 1, 3);
        } else if (from == null || random.nextInt(40) == 0) {
            index = random.nextInt(ROOTS);
            roots[index] = to;
            rootIds[index] = idOf(to);
        } else {
            from.link(index, to);
            edges[from.id][index] = idOf(to);
        }
        if (to != null && hashes[to.id] == 0 && random.nextBoolean()) hashes[to.id] = to.hashCode();
    }

    Node create(Node original) throws Exception {
        int id = weak.size();
        Node node = original == null ? new Node() : original.copy();
        if (original == null) {
            node.others = new Node[random.nextInt(500) == 0 ? 70_000 : EDGES - 1];
            node.payload = new byte[sizes[id] = random.nextInt(random.nextInt(200) == 0 ? 400_000 : 1500)];
            Arrays.fill(node.payload, 0, Math.min(sizes[id], 16), (byte) (fills[id] = id));
        } else {
            edges[id] = edges[original.id].clone();
            sizes[id] = sizes[original.id];
            fills[id] = fills[original.id];
        }
        node.id = id;
        weak.add(new WeakReference<>(node));
        return node;
    }

    int check(boolean collected) {
        BitSet reached = new BitSet();
        Deque<Node> open = new ArrayDeque<>();
        for (int i = 0; i < ROOTS; i++) visit(roots[i], rootIds[i], reached, open);
        for (Node node; (node = open.poll()) != null; ) {
            int id = node.id;
            require(hashes[id] == 0 || hashes[id] == node.hashCode(), "a hash changed");
            require(node.payload.length == sizes[id], "a length changed");
            for (int i = 0; i < Math.min(sizes[id], 32); i++) require(node.payload[i] == (i < 16 ? (byte) fills[id] : 0), "a byte changed");
            require(weak.get(id).get() == node, "a weak reference lost a reachable node");
            for (int i = 0; i < EDGES; i++) visit(node.edge(i), edges[id][i], reached, open);
        }
        for (int id = 1; collected && id < weak.size(); id++) require(reached.get(id) || weak.get(id).get() == null, "garbage survived");
        return reached.cardinality();
    }

    void visit(Node node, int expected, BitSet reached, Deque<Node> open) {
        require(idOf(node) == expected, "an edge changed");
        if (node != null && !reached.get(expected)) { reached.set(expected); open.add(node); }
    }

    static void require(boolean holds, String message) { if (!holds) throw new AssertionError(message); }
}
