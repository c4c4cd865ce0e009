import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.*;

/** The method handle combinators that Java 8 has, and the three kinds of call site. */
public class Main {
    static String mix(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o) {
        return z + " " + b + " " + c + " " + s + " " + i + " " + j + " " + f + " " + d + " " + o;
    }

    static long add(long a, long b) { return a + b; }
    static int divide(int a, int b) { return a / b; }
    static int recover(ArithmeticException e, int a) { return -a; }
    static boolean isSmall(int a) { return a < 10; }
    static void say(Object o) { System.out.println("  said " + o); }

    static MethodHandle own(String name, Class<?> result, Class<?>... parameters) throws Exception {
        return lookup().findStatic(Main.class, name, methodType(result, parameters));
    }

    public static void main(String[] args) throws Throwable {
        MethodHandle mix = own("mix", String.class, boolean.class, byte.class, char.class, short.class, int.class, long.class,
            float.class, double.class, Object.class);
        MethodHandle add = own("add", long.class, long.class, long.class), divide = own("divide", int.class, int.class, int.class);
        MethodHandle concat = lookup().findVirtual(String.class, "concat", methodType(String.class, String.class));
        MethodHandle length = lookup().findVirtual(CharSequence.class, "length", methodType(int.class));
        MethodHandle list = lookup().findStatic(Arrays.class, "asList", methodType(List.class, Object[].class));
        MethodHandle say = own("say", void.class, Object.class);
        Object[] all = {true, (byte) -1, 'c', (short) -2, 3, 1L << 40, 1.5f, -2.25, "o"};

        Try.text("exact", () -> (String) mix.invokeExact(true, (byte) -1, 'c', (short) -2, 3, 1L << 40, 1.5f, -2.25, (Object) "o"));
        Try.text("boxed", () -> mix.invokeWithArguments(all));
        Try.text("all bound", () -> insertArguments(mix, 0, all).invoke());
        Try.text("widened", () -> (double) add.invoke((byte) 1, 'a'));
        Try.text("wrong exact type", () -> (int) add.invokeExact(1L, 2L));
        Try.text("wrong count", () -> add.invoke(1L));
        Try.text("narrowing", () -> add.invoke(1.0, 2L));
        Try.kind("wrong box", () -> add.invoke((Object) "1", 2L));
        Try.kind("null box", () -> add.invoke((Long) null, 2L));
        Try.text("wrong reference", () -> concat.invoke((Object) 1, "x"));
        Try.text("null receiver", () -> length.invoke((CharSequence) null));
        Try.kind("null handle", () -> ((MethodHandle) null).invoke());
        Try.text("explicit cast", () -> explicitCastArguments(add, methodType(byte.class, double.class, boolean.class)).invoke(300.7, true));
        Try.text("no interface cast", () -> explicitCastArguments(length, methodType(int.class, Object.class)).invoke((Object) 1));
        Try.text("bindTo", () -> concat.bindTo("a").invoke("b"));
        Try.text("drop", () -> dropArguments(add, 1, double.class, String.class).invoke(1, 2.0, "x", 4));
        Try.text("permute", () -> permuteArguments(divide, methodType(int.class, int.class, long.class, int.class), 2, 0).invoke(2, 0, 9));
        Try.text("filter", () -> filterArguments(divide, 0, length, length).invoke("abcdef", new StringBuilder("ab")));
        Try.text("filter result", () -> filterReturnValue(concat, length.asType(methodType(int.class, String.class))).invoke("ab", "c"));
        Try.text("fold", () -> foldArguments(concat, concat.bindTo(">")).invoke("x"));
        Try.text("fold void", () -> foldArguments(concat, say.asType(methodType(void.class, String.class))).invoke("x", "y"));
        Try.text("collect", () -> collectArguments(add, 1, add).invoke(1, 20, 300));
        Try.text("spread", () -> add.asSpreader(long[].class, 2).invoke(new long[] {4, 5}));
        Try.text("short spread", () -> add.asSpreader(long[].class, 2).invoke(new long[1]));
        Try.text("varargs", () -> list.invoke(1, "b", 'c', 4L));
        Try.text("fixed arity", () -> list.asFixedArity().invoke((Object) new Object[] {1, 2}));
        Try.text("collector of 40", () -> list.asCollector(Object[].class, 40).invokeWithArguments(Collections.nCopies(40, 7)));
        Try.text("collector of 250", () -> ((List<?>) list.asCollector(Object[].class, 250).invokeWithArguments(Collections.nCopies(250, 7))).size());
        Try.text("constant", () -> constant(double.class, 3).invoke());
        Try.text("identity", () -> (char) identity(char.class).invokeExact('x'));
        Try.text("throw", () -> throwException(int.class, Exception.class).invoke(new Exception("thrown")));
        Try.text("element", () -> {
            short[] array = new short[2];
            arrayElementSetter(short[].class).invoke(array, 1, (short) -7);
            return arrayElementGetter(short[].class).invoke(array, 1);
        });
        Try.kind("element out of range", () -> arrayElementGetter(String[].class).invoke(new String[0], 0));
        Try.kind("element of wrong type", () -> arrayElementSetter(Object[].class).invoke(new String[1], 0, 1));
        Try.text("invoker", () -> invoker(methodType(Object.class, int.class, int.class)).invoke(add, 1, 2));
        Try.text("exact invoker", () -> exactInvoker(add.type()).invoke(divide, 1, 2));
        Try.text("spread invoker", () -> spreadInvoker(add.type(), 1).invoke(add, 1, new Object[] {2}));
        Try.text("handle to invoke", () -> lookup().findVirtual(MethodHandle.class, "invokeExact", add.type()).invoke(add, 8, 9));
        Try.text("reflected invoke", () -> MethodHandle.class.getMethod("invokeExact", Object[].class).invoke(add, (Object) null));
        Try.text("as interface", () -> MethodHandleProxies.asInterfaceInstance(java.util.function.LongBinaryOperator.class, add).applyAsLong(5, 6));

        MethodHandle caught = catchException(divide, ArithmeticException.class, own("recover", int.class, ArithmeticException.class, int.class));
        MethodHandle guarded = guardWithTest(own("isSmall", boolean.class, int.class), caught, divide);
        Try.text("not caught", () -> guarded.invoke(10, 0));
        // Often enough for the library to specialize the lambda forms.
        long sum = 0;
        for (int i = 0; i < 3000; i++) sum += (int) guarded.invokeExact(i % 20, i % 20 < 10 ? i % 3 : 2);
        System.out.println("guarded sum: " + sum);

        for (CallSite site : new CallSite[] {new MutableCallSite(add.type()), new VolatileCallSite(add.type()), new ConstantCallSite(add)}) {
            MethodHandle invoker = site.dynamicInvoker();
            Try.text(site.getClass().getSimpleName(), () -> invoker.invoke(6, 3));
            Try.text("  retargeted", () -> {
                site.setTarget(explicitCastArguments(divide, add.type()));
                return invoker.invoke(6, 3);
            });
        }
        SwitchPoint point = new SwitchPoint();
        MethodHandle switched = point.guardWithTest(constant(int.class, 1), constant(int.class, 1000));
        int total = 0;
        for (int i = 0; i < 3000; i++) {
            if (i == 2990) SwitchPoint.invalidateAll(new SwitchPoint[] {point});
            total += (int) switched.invokeExact();
        }
        System.out.println("switched: " + total);
    }
}
