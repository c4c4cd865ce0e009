/** A failure in each phase. */
public class Failures {
    static class Gone {}
    static class Heir extends Gone {}
    static class Client { static Object run() { return new Gone(); } } // missing
    static class Lib { static void old() {} }
    static class Caller { static void run() { Lib.old(); } } // removed
    static class Broken { static int value = Integer.parseInt("x"); }
    static class BrokenHeir extends Broken {}

    static void attempt(Try.Step step) { Try.outcome(step, false); }

    public static void main(String[] args) {
        attempt(() -> new ByteLoader().define("Junk", new byte[16])); // junk
        attempt(() -> new ByteLoader().copy("Failures$Heir").put("Failures$Gone", null).loadClass("Failures$Heir"));
        ByteLoader client = new ByteLoader().copy("Failures$Client").put("Failures$Gone", null);
        for (int i = 0; i < 2; i++) attempt(() -> client.call("Failures$Client", "run"));
        attempt(() -> new ByteLoader().copy("Failures$Caller").put("Failures$Lib", ByteLoader.edited("Failures$Lib", "old", "now"))
            .call("Failures$Caller", "run"));
        byte[] unsafe = new Asm(52, Asm.CLASS, "Unsafe", Asm.OBJECT).method(Asm.STATIC, "f()V", 1, 0, "pop; return").bytes();
        attempt(() -> new ByteLoader().put("Unsafe", unsafe).init("Unsafe"));
        attempt(() -> new BrokenHeir()); // initializer
        attempt(() -> Broken.value); // again
    }
}
