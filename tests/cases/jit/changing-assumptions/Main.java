// What hot code takes for granted changes under it, while its frames are on the stack.
import java.lang.invoke.*;
import java.lang.reflect.Field;

public class Main {
    static class Shape {
        int sides() { return 3; }
    }

    static class Square extends Shape {
        @Override int sides() { return 4; }
    }

    static class Holder {
        final int value;
        Holder(int value) { this.value = value; }
    }

    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();
    static Shape shape = new Shape();

    static class Slow {
        static int total;
        static {
            for (int i = 0; i < 100000; i++) addToSlow(i);
            if (total != 0) throw new IllegalStateException("total " + total);
        }
    }

    static void addToSlow(int i) { Slow.total += i & 3; }

    static void step(int i) throws Exception {
        if (i % 1000 == 0) change(i);
    }

    static void change(int i) throws Exception {
        if (i == 70000) shape = (Shape) Class.forName("Main$Square").getDeclaredConstructor().newInstance();
        if (i == 90000) SITE.setTarget(MethodHandles.constant(int.class, 1000));
    }

    static String where() {
        StackTraceElement[] trace = new Throwable().getStackTrace();
        return trace[1].getMethodName() + ":" + trace[1].getLineNumber() + " " + trace[2].getMethodName();
    }

    static String inner(int i) { return i % 5000 == 0 ? where() : ""; }

    static String outer(int i) { return inner(i); }

    public static void main(String[] args) throws Throwable {
        long sum = 0;
        for (int i = 0; i < 120000; i++) {
            Shape before = shape;
            step(i);
            sum = sum * 3 + before.sides() + shape.sides() + (int) INVOKER.invokeExact();
        }
        System.out.println("overridden and retargeted " + sum);

        Holder holder = new Holder(0);
        Field field = Holder.class.getDeclaredField("value");
        field.setAccessible(true);
        String last = "";
        for (int i = 0; i < 60001; i++) {
            int old = holder.value;
            field.setInt(holder, i);
            sum += holder.value - old;
            last = outer(i);
        }
        System.out.println("final field " + sum + ", trace " + last);

        for (int attempt = 0; attempt < 2; attempt++) {
            try {
                addToSlow(1);
            } catch (LinkageError e) {
                System.out.println(e.getClass().getName());
            }
        }
    }
}
