// Corners of JVMS 5.5: cycles through supertypes, failures that waiting threads see, and what counts as an initializer.
import java.util.concurrent.CountDownLatch;

public class Main {
    static int say(String text) { System.out.println("  " + text); return 1; }

    static class Top { static final Top DEFAULT = new Bottom(); static int top = say("Top, Bottom.value is " + Bottom.value); }
    static class Bottom extends Top { static int value = say("Bottom"); }

    static class Doomed { static { Escaped.instance = new Doomed(); if (true) throw new IllegalStateException("doomed"); }
        static String fixed() { return "static"; }
        String own() { return "instance"; }
        String indirect() { return fixed(); }
    }
    static class Escaped { static Doomed instance; }

    static class Sour { static { say("Sweet is " + Sweet.value); if (true) throw new IllegalStateException("sour"); } }
    static class Sweet extends Sour { static int value = 5; }

    interface Faulty { int VALUE = Integer.parseInt("x"); default void act() {} }
    interface Lazy { int VALUE = say("Lazy"); }
    static class Actor implements Lazy, Faulty { static { say("Actor"); } }

    static final CountDownLatch STARTED = new CountDownLatch(1);
    static class Slow {
        static {
            STARTED.countDown();
            try { Thread.sleep(50); } catch (InterruptedException e) { say("interrupted"); }
            if (true) throw new IllegalStateException("slow");
        }
    }

    static class Odd extends RuntimeException {
        private static final long serialVersionUID = 1;
        @Override public String getMessage() { return "computed"; }
    }
    static class Oddly { static { if (true) throw new Odd(); } }
    static class Deep { static int value = dive(); static int dive() { return dive() + 1; } }

    static Object initializer(int version, int flags, String descriptor) throws Exception {
        byte[] bytes = new Asm(version, Asm.CLASS, "C", Asm.OBJECT).field(9, "ran", "Z")
            .method(flags, "<clinit>" + descriptor, 1, 2, "iconst_1; putstatic C ran Z; return").bytes();
        return new ByteLoader().put("C", bytes).init("C").getField("ran").get(null);
    }

    public static void main(String[] args) throws Exception {
        Try.full("cycle through the superclass", () -> Bottom.value);
        Try.full("escaping instance", () -> new Doomed());
        Try.full("  its instance method", () -> Escaped.instance.own());
        Try.full("  its static method", () -> Escaped.instance.indirect());
        Try.full("subclass that finished first", () -> new Sour());
        Try.full("  its field", () -> Sweet.value);
        Try.full("  its instance", () -> new Sweet().getClass());
        Try.full("failing superinterface", () -> new Actor());
        Try.full("  again", () -> new Actor());
        Try.full("overridden message", () -> new Oddly());
        Try.full("  again", () -> new Oddly());
        Try.full("overflow", () -> Deep.value);
        Try.full("  again", () -> Deep.value);

        Thread first = new Thread(() -> Try.outcome(Slow::new, false), "first");
        first.start();
        STARTED.await();
        Thread.currentThread().interrupt();
        Try.full("waiting for a failure", () -> new Slow());
        System.out.println("still interrupted: " + Thread.interrupted());

        Try.full("static", () -> initializer(52, Asm.STATIC, "()V"));
        Try.full("not static, old file", () -> initializer(50, 0, "()V"));
        Try.kind("not static, new file", () -> initializer(52, 0, "()V"));
        Try.kind("with a parameter, old file", () -> initializer(50, Asm.STATIC, "(I)V"));
        Try.full("synchronized and native", () -> initializer(52, Asm.STATIC | 0x20 | Asm.NATIVE, "()V"));
    }
}
