// The stack overflows in initializers, reflection, locks, lambdas, handlers and small threads, and the VM goes on.
import java.lang.invoke.*;
import java.util.*;
import java.util.function.IntUnaryOperator;

public class Main {
    static class Doomed { static int value = recurse(0); }

    static int entered, left;
    static IntUnaryOperator lambda = n -> Main.lambda.applyAsInt(n + 1) + 1;
    static MethodHandle handle;

    static int recurse(int depth) { return recurse(depth + 1) + 1; }
    static int sum(int n) { return n == 0 ? 0 : n + sum(n - 1); }
    static synchronized void locked() { entered++; try { locked(); } finally { left++; } }
    public static Object reflective() throws Exception { return Main.class.getMethod("reflective").invoke(null); }
    static Object throughHandle() throws Throwable { return (Object) handle.invokeExact(); }

    /** Throws other exceptions from the deepest frames that have room. */
    static String climb(int[] array) {
        try {
            return climb(array);
        } catch (StackOverflowError e) {
            try { return String.valueOf(array[1]); } catch (ArrayIndexOutOfBoundsException expected) { return "recovered"; }
        }
    }

    public static void main(String[] args) throws Throwable {
        Try.kind("initializer", () -> Doomed.value);
        Try.kind("again", () -> Doomed.value);
        Try.kind("monitor", () -> { locked(); return null; });
        System.out.println("balanced " + (entered == left) + ", holds " + Thread.holdsLock(Main.class));
        Try.kind("lambda", () -> lambda.applyAsInt(0));
        Try.kind("reflection", Main::reflective);
        handle = MethodHandles.lookup().findStatic(Main.class, "throughHandle", MethodType.methodType(Object.class));
        Try.kind("handle", Main::throughHandle);
        List<Object> cycle = new ArrayList<>();
        cycle.add(Collections.singleton(cycle));
        Try.kind("hash of a cycle", cycle::hashCode);
        System.out.println(climb(new int[1]));
        try { recurse(0); } catch (StackOverflowError e) {
            System.out.println(e.getStackTrace().length + " " + e.getStackTrace()[0] + " " + e.getMessage() + " " + e.getCause());
            e.addSuppressed(new Error());
            System.out.println("suppressed " + e.getSuppressed().length);
        }
        System.out.println("ordinary depth " + sum(9000));
        for (long size : new long[] {200 << 10, 256 << 20}) {
            Thread thread = new Thread(null, () -> Try.kind("stack of " + size, () -> sum(500_000)), "sized", size);
            thread.start();
            thread.join();
        }
    }
}
