import java.io.*;
import java.lang.invoke.*;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

/** Each shape of lambda and method reference, serialized ones, and how they show in traces. */
public class Main extends AbstractList<String> {
    interface Marker {}
    interface General { Object give(); }
    interface Special { String give(); }
    interface Both extends General, Special {}
    interface Wide { String of(byte b, long j, double d, char c); }

    interface Greeter {
        String name();
        default Supplier<String> greeting() { return () -> "hello " + name(); }
    }

    private final String word = "own";

    @Override public String get(int index) { return word; }
    @Override public int size() { return 1; }
    @Override public String toString() { return "overridden"; }
    private String secret() { return "secret"; }
    static String join(Object... parts) { return Arrays.toString(parts); }
    static Runnable stateless() { return () -> {}; }

    @SuppressWarnings("unchecked")
    static <T> T roundTrip(T value) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) { out.writeObject(value); }
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    void references() {
        List<Supplier<?>> all = Arrays.asList(super::toString, this::toString, this::secret, () -> word, ArrayList::new, Main::join, "abc"::length);
        for (Supplier<?> each : all) System.out.println(each.get());
        Try.kind("protected", () -> { BiConsumer<Integer, Integer> remove = this::removeRange; remove.accept(0, 1); return null; });
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    public static void main(String[] args) throws Throwable {
        new Main().references();
        long wide = 1L << 50;
        float narrow = 0.5f;
        System.out.println(((Wide) (b, j, d, c) -> b + " " + (j + wide) + " " + d * narrow + " " + c).of((byte) -1, 1, 3, 'c'));
        System.out.println(((Wide) Main::join).of((byte) 1, 2, 3, '4'));
        System.out.println(((IntFunction<long[][]>) long[][]::new).apply(3).length + " " + ((UnaryOperator<int[]>) int[]::clone).apply(new int[2]).length);
        System.out.println(((ToDoubleFunction<Integer>) Math::abs).applyAsDouble(-4) + " " + ((Greeter) () -> "you").greeting().get());
        System.out.println(((Function<CharSequence, String>) CharSequence::toString).apply(new StringBuilder("built")));
        Both both = () -> "bridged";
        System.out.println(((General) both).give() + " " + ((Special) both).give());
        System.out.println("one instance: " + (stateless() == stateless()));

        Class<?> marked = ((Runnable & Marker & Serializable) () -> {}).getClass();
        System.out.println(Arrays.toString(marked.getInterfaces()) + " " + marked.isSynthetic() + " " + marked.getName().matches("Main\\$\\$Lambda.*/\\w+")
            + " " + marked.isAnonymousClass() + " " + marked.getModifiers() + " " + (marked.getClassLoader() == Main.class.getClassLoader())
            + " " + (marked.getProtectionDomain() == Main.class.getProtectionDomain()) + " " + marked.getDeclaringClass());
        Try.kind("by name", () -> Class.forName(marked.getName()));
        Try.kind("heap pollution", () -> ((Function) (Function<String, Integer>) String::length).apply(1));
        Try.text("null receiver", () -> ((Function<String, Integer>) String::length).apply(null));

        Function<Integer, String> capturing = (Function<Integer, String> & Serializable) n -> n + wide + "!";
        System.out.println(roundTrip(capturing).apply(1) + " " + roundTrip((Supplier<List<String>> & Serializable) ArrayList::new).get());
        System.out.println(roundTrip((Function<List<?>, Integer> & Serializable) List::size).apply(Arrays.asList(1, 2)));
        System.out.println(roundTrip(Comparator.comparing((Function<String, Integer> & Serializable) String::length).reversed()).compare("a", "bb"));
        Try.kind("not serializable", () -> roundTrip(stateless()));

        try {
            Optional.of(0).ifPresent(zero -> System.out.println(1 / zero));
        } catch (ArithmeticException e) {
            for (StackTraceElement frame : e.getStackTrace()) System.out.println("  " + frame.getClassName() + "." + frame.getMethodName().replaceAll("\\$\\w+$", ""));
        }

        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType unary = MethodType.methodType(int.class, int.class), factory = MethodType.methodType(IntUnaryOperator.class, int.class);
        MethodHandle max = lookup.findStatic(Math.class, "max", unary.appendParameterTypes(int.class));
        Try.text("metafactory", () -> ((IntUnaryOperator) LambdaMetafactory.metafactory(lookup, "applyAsInt", factory, unary, max, unary).getTarget().invoke(7)).applyAsInt(3));
        Try.kind("wrong name", () -> ((IntUnaryOperator) LambdaMetafactory.metafactory(lookup, "other", factory, unary, max, unary).getTarget().invoke(7)).applyAsInt(3));
        System.out.println("sums " + IntStream.range(0, 2000).boxed().parallel().collect(Collectors.groupingBy(n -> n % 3, TreeMap::new, Collectors.summingLong(n -> n))));
    }
}
