import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.TimeUnit;

/** One class for each way of being loaded or initialized. */
public class Phases {
    interface Marker {}
    static class Base { static int shared = 1; }
    static class Made extends Base implements Marker {}
    static class Read { static int value = 1; }
    static class Written { static int value; }
    static class Called { static void call() {} }
    static class Named {}
    static class Reflected { static int value = 1; }
    static class Handled { static void call() {} }
    static class Parent {}
    static class Child extends Parent {}
    static class Untouched { static final int CONSTANT = 1; }

    static class Values {
        static final int LIMIT = 7;
        static final String TITLE = "a \"b\"\n";
        static boolean on = true;
        static char letter = 'x';
        static long big = 1L << 40;
        static float half = 0.5f;
        static double odd = Double.NaN;
        static int[][] grid = new int[2][3];
        static Object boxed = 5, unit = TimeUnit.DAYS, type = int[].class, other = new Object();
    }

    static class Reentrant {
        static int value = peek();
    }

    static int peek() { return Reentrant.value; } // peek

    static class Widening {
        static Parent widen(Child child) { return child; }
    }

    public static void main(String[] args) throws Throwable {
        new Made(); // new
        int sum = Read.value + Untouched.CONSTANT; // getstatic
        Written.value = sum; // putstatic
        Called.call(); // invokestatic
        Class.forName("Phases$Named"); // forName
        Reflected.class.getDeclaredField("value").get(null); // field
        MethodHandles.lookup().findStatic(Handled.class, "call", MethodType.methodType(void.class)).invokeExact(); // handle
        sum += Base.shared; // inherited
        sum += Values.big;
        Class.forName("Phases$Reentrant");
        peek();
        Widening.widen(null); // verify
        Runnable lambda = () -> {}; // lambda
        lambda.run();
    }
}
