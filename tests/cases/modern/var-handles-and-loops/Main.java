import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.lang.invoke.VarHandle.AccessMode;
import java.nio.*;
import java.util.*;

/** Each access mode of var handles on each type, and the combinators added since Java 8. */
public class Main {
    boolean z; byte b; char c; short s; int i; long j; float f; double d; String o;
    final int fixed = 1;
    static long total;

    static class Lazy {
        static int value = 3;
        static { System.out.println("  Lazy initialized"); }
    }

    static void modes(String label, VarHandle handle, Object first, Object second, Object... place) {
        StringJoiner line = new StringJoiner(" ", label + ": ", "");
        for (AccessMode mode : AccessMode.values()) {
            List<Object> arguments = new ArrayList<>(List.of(place));
            arguments.addAll(List.of(first, second).subList(0, handle.accessModeType(mode).parameterCount() - place.length));
            if (mode.name().startsWith("WEAK")) continue;
            String outcome = Try.outcome(() -> handle.toMethodHandle(mode).invokeWithArguments(arguments), false);
            line.add(outcome.replace("threw java.lang.UnsupportedOperationException", "-").replace("\0", "0"));
        }
        System.out.println(line);
    }

    static int step(int sum, int n) { return sum + n; }
    static boolean isBelow(int value, int limit) { return value < limit; }
    static int twice(int value, int limit) { return 2 * value; }
    static String append(String all, Object each) { return all + each; }
    static int cleanUp(Throwable thrown, int result) { System.out.println("  finally " + thrown); return result + 100; }

    static MethodHandle own(String name) throws IllegalAccessException {
        return lookup().unreflect(Arrays.stream(Main.class.getDeclaredMethods()).filter(m -> m.getName().equals(name)).findAny().orElseThrow());
    }

    public static void main(String[] args) throws Throwable {
        Main main = new Main();
        Object[][] values = {{"z", true, false}, {"b", (byte) -100, (byte) 7}, {"c", 'A', 'b'}, {"s", (short) -30000, (short) 9}, {"i", 5, -6},
            {"j", 1L << 40, 3L}, {"f", 1.5f, -0f}, {"d", 1e300, Double.NaN}, {"o", "one", "two"}, {"fixed", 2, 3}};
        for (Object[] each : values) modes("field " + each[0], lookup().unreflectVarHandle(Main.class.getDeclaredField((String) each[0])), each[1], each[2], main);
        modes("static", lookup().findStaticVarHandle(Main.class, "total", long.class), 4L, 9L);
        modes("byte element", arrayElementVarHandle(byte[].class), (byte) -1, (byte) 2, new byte[5], 3);
        modes("view", byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN), 1L, 2L, new byte[12], 3);
        modes("buffer", byteBufferViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN), 1, 2, ByteBuffer.allocateDirect(8), 4);

        VarHandle number = lookup().findVarHandle(Main.class, "i", int.class), element = arrayElementVarHandle(Object[].class);
        for (int n = 0; n < 3000; n++) while (!number.weakCompareAndSet(main, main.i, main.i + n)) Thread.onSpinWait();
        Try.text("converted", () -> (double) number.getAndAdd((Object) main, (byte) 1));
        Try.text("exact", () -> (long) number.withInvokeExactBehavior().get(main));
        Try.text("wrong count", () -> number.get(main, 1));
        Try.text("wrong owner", () -> number.get((Object) "text"));
        Try.kind("null owner", () -> number.get((Main) null));
        Try.text("out of range", () -> element.getVolatile(new Object[1], 1));
        Try.text("wrong element", () -> element.getAndSet(new String[1], 0, 1));
        Try.text("invoker", () -> varHandleInvoker(AccessMode.GET, methodType(long.class, Main.class)).invoke(number, main));
        VarHandle lazy = lookup().findStaticVarHandle(Lazy.class, "value", int.class);
        Try.text("lazy", () -> lazy.get());
        Try.text("adapted", () -> insertCoordinates(number, 0, main).get());

        Try.text("counted", () -> countedLoop(constant(int.class, 100), null, own("step")).invoke());
        Try.text("while", () -> whileLoop(dropArguments(constant(int.class, 1), 0, int.class), own("isBelow"), own("twice")).invoke(1000));
        Try.text("do", () -> doWhileLoop(dropArguments(constant(int.class, 1), 0, int.class), own("twice"), own("isBelow")).invoke(0));
        Try.text("iterated", () -> iteratedLoop(null, constant(String.class, ">"), own("append")).invoke(List.of(1, 2, 3)));
        MethodHandle guarded = tryFinally(lookup().findStatic(Integer.class, "parseInt", methodType(int.class, String.class)), own("cleanUp"));
        Try.text("finally", () -> guarded.invoke("1"));
        Try.text("finally, thrown", () -> guarded.invoke("x"));
        MethodHandle table = tableSwitch(identity(int.class), insertArguments(own("step"), 1, 10), insertArguments(own("step"), 1, 20));
        Try.text("table", () -> List.of(table.invoke(0), table.invoke(1), table.invoke(7)));
        Try.text("array", () -> arrayLength(long[].class).invoke(arrayConstructor(long[].class).invoke(4)));
        Try.text("empty", () -> empty(methodType(double.class, int.class)).invoke(1) + " " + zero(long.class).invoke() + " " + dropReturn(table).type());
        Try.text("private lookup", () -> privateLookupIn(Lazy.class, lookup()).findConstructor(Lazy.class, methodType(void.class)).type());
        Try.kind("closed module", () -> privateLookupIn(String.class, lookup()));
    }
}
