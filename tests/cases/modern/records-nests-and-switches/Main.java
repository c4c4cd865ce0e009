import java.io.*;
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

/** The reflection and the bootstrap methods behind records, sealed classes, nests, switches and concatenation. */
public class Main {
    @Retention(RetentionPolicy.RUNTIME) @Target({ElementType.RECORD_COMPONENT, ElementType.TYPE_USE})
    @interface Note { String value(); }

    sealed interface Shape permits Dot, Box, Unit {}
    record Dot(byte b, char c, long j, float f, double d) implements Shape, Serializable {}
    record Box<T>(@Note("content") List<T> content, Shape inner, int... sizes) implements Shape {
        Box { Objects.requireNonNull(content); }
    }
    enum Unit implements Shape { ONE, TWO { @Override public String toString() { return "two"; } } }
    record Empty() {}

    interface Counter {
        private int base() { return 40; }
        default int next() { return base() + 2; }
    }

    static String describe(Object value) {
        return switch (value) {
            case null -> "null";
            case Unit.ONE -> "the one";
            case Unit unit -> "unit " + unit;
            case Dot(byte b, var c, long j, float _, double _) when j > 0 -> "positive dot " + b + c;
            case Box<?>(var content, Box<?>(_, Shape innermost, _), _) -> "boxes of " + content + " around " + describe(innermost);
            case Shape _ -> "another shape";
            case Integer n when n > 5 -> "large";
            case int[] array -> "ints " + array.length;
            default -> "other";
        };
    }

    public static void main(String[] args) throws Throwable {
        Dot dot = new Dot((byte) -1, 'x', 1L << 40, Float.NaN, -0.0);
        Box<String> box = new Box<>(List.of("a"), new Box<>(List.of(), Unit.TWO));
        System.out.println(dot + " " + dot.hashCode() + " " + dot.equals(new Dot((byte) -1, 'x', 1L << 40, Float.NaN, -0.0)) + " " + new Empty());
        for (Object each : new Object[] {null, Unit.ONE, Unit.TWO, dot, box, box.inner(), 6, 5, new int[2], ""}) System.out.println(describe(each));

        for (RecordComponent each : Box.class.getRecordComponents()) {
            System.out.println(each + " | " + each.getGenericSignature() + " | " + each.getAccessor() + " | " + List.of(each.getAnnotations()) + " | " + each.getAnnotatedType());
        }
        System.out.println(List.of(Box.class.getDeclaredConstructors()[0].getParameters()));
        for (Class<?> c : List.of(Shape.class, Empty.class, Unit.class, Record.class, int.class, Dot[].class, ((Runnable) () -> {}).getClass())) {
            System.out.println(c.isRecord() + " " + Arrays.toString(c.getRecordComponents()) + " " + Arrays.toString(c.getPermittedSubclasses()) + " "
                + c.getNestHost() + " " + c.isNestmateOf(Main.class) + " " + c.isHidden() + " " + c.accessFlags());
        }
        System.out.println(List.of(Dot.class.getNestMembers()));
        Class<?> stray = new ByteLoader().copy("Main$Empty").loadClass("Main$Empty");
        System.out.println("stray: " + (stray.getNestHost() == stray) + " " + stray.getNestMembers().length);
        Try.text("missing subclass", () -> List.of(new ByteLoader().copy("Main$Shape").put("Main$Dot", null).loadClass("Main$Shape").getPermittedSubclasses()));
        Try.text("record field", () -> { Field field = Dot.class.getDeclaredField("j"); field.setAccessible(true); field.set(dot, 1L); return dot; });
        Try.text("private interface method", () -> Counter.class.getDeclaredMethod("base").invoke(new Counter() {}));
        Try.text("default of a proxy", () -> ((Counter) Proxy.newProxyInstance(Main.class.getClassLoader(), new Class<?>[] {Counter.class}, InvocationHandler::invokeDefault)).next());

        var bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(dot);
        System.out.println(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject().equals(dot));
        Object nothing = null;
        String wide = "\u20ac";
        System.out.println("\u0001" + dot.b() + dot.c() + "\u0002" + dot.j() + dot.f() + dot.d() + nothing + wide + box.content() + (nothing == null) + (short) dot.b());
        System.out.println("" + dot.b() + dot.b() + dot.c() + dot.c() + dot.j() + dot.j() + dot.d() + dot.d() + wide + wide + dot.b() + dot.b() + dot.c() + dot.c()
            + dot.j() + dot.j() + dot.d() + dot.d() + wide + wide + dot.f() + dot.f() + nothing);
    }
}
