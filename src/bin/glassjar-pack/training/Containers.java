import java.math.*;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.*;
import java.util.regex.Pattern;

/** The collections, their views, big numbers and regular expressions. */
public class Containers {
    public static void main(String[] args) {
        List<Integer> list = new ArrayList<>(Arrays.asList(3, 1, 2));
        TreeSet<Integer> sorted = new TreeSet<>(list);
        TreeMap<Integer, Integer> tree = new TreeMap<>();
        for (int i = 0; i < 20; i++) tree.put(i, i);
        List<Collection<?>> all = new ArrayList<>(Arrays.<Collection<?>>asList(
                list, list.subList(0, 2), sorted, sorted.descendingSet(), sorted.headSet(3), new LinkedList<>(list),
                new LinkedHashSet<>(list), new PriorityQueue<>(list), new ArrayDeque<>(list), new Vector<>(list),
                new Stack<>(), Collections.nCopies(2, 1), Collections.singleton(1), Collections.singletonList(1),
                Collections.emptyList(), Collections.unmodifiableList(list), Collections.unmodifiableSet(sorted),
                Collections.synchronizedList(list), EnumSet.allOf(RoundingMode.class)));
        for (Map<?, ?> map : Arrays.<Map<?, ?>>asList(
                tree, tree.descendingMap(), tree.subMap(2, 5), new HashMap<>(tree), new LinkedHashMap<>(tree),
                new Hashtable<>(tree), new IdentityHashMap<>(tree), new WeakHashMap<Object, Object>(tree), new ConcurrentHashMap<>(tree),
                new EnumMap<>(Collections.singletonMap(RoundingMode.UP, 1)), Collections.unmodifiableMap(tree),
                Collections.synchronizedMap(tree), Collections.singletonMap(1, 1), Collections.emptyMap())) {
            Collections.addAll(all, map.keySet(), map.values(), map.entrySet());
        }
        for (Collection<?> collection : all) {
            System.out.println(collection + " " + collection.spliterator().estimateSize());
            if (collection instanceof List) ((List<?>) collection).listIterator();
        }
        Collections.shuffle(list, new Random(1));
        list.sort(Collections.reverseOrder());
        list.sort(Comparator.<Integer>comparingInt(n -> n).thenComparing(Comparator.naturalOrder()).reversed());
        list.sort(Comparator.nullsFirst(Comparator.reverseOrder()));
        Arrays.sort(new long[] {2, 1});
        System.out.println(new BitSet() + " " + new AbstractMap.SimpleEntry<>(1, 2) + new StringJoiner(",").add("a")
                + new AtomicLong().incrementAndGet() + new AtomicBoolean() + new AtomicReference<>(1) + new StringBuffer("b")
                + new SplittableRandom(1).nextLong() + new Random(1).nextGaussian() + Base64.getEncoder().encodeToString(new byte[2])
                + Base64.getDecoder().decode("AA==").length + StrictMath.pow(StrictMath.log(3), StrictMath.exp(StrictMath.sin(1)))
                + Character.isLetter('中') + "é中".toUpperCase() + Math.atan2(1, 2) + Math.hypot(3, 4));
        System.out.println(new BigDecimal("1.25").divide(BigDecimal.valueOf(3.0), MathContext.DECIMAL64).setScale(2, RoundingMode.HALF_UP)
                + " " + BigInteger.TEN.pow(40).mod(BigInteger.valueOf(97)).gcd(BigInteger.ONE));
        System.out.println(Pattern.compile("(?i)^(?<a>\\w+?)\\b(x|y)*[^\\d\\p{L}]{1,3}(?=z)(?<!q).\\1$").matcher("ab").find());
        System.out.println(Arrays.asList(new NoSuchElementException(), new ConcurrentModificationException(),
                new StringIndexOutOfBoundsException(), new AssertionError(), new CloneNotSupportedException(),
                new NegativeArraySizeException(), new ArrayIndexOutOfBoundsException(), new EmptyStackException()));
    }
}
