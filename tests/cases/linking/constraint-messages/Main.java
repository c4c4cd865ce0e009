// Each place that imposes a loader constraint words its violation differently.
public class Main {
    public static class Token {}
    public static class Shop {
        public static Token stock = new Token();
        public static Token issue() { return new Token(); }
        public void take(Token token) {}
    }
    public interface Taker { void take(Token token); }
    public static class Till implements Taker { public void take(Token token) {} }

    public static class Field { static Object run() { new Token(); return Shop.stock; } }
    public static class Call { static Object run() { new Token(); return Shop.issue(); } }
    public static class InterfaceCall {
        static Object run(Taker taker) { taker.take(new Token()); return "taken"; }
    }
    public static class Overrider extends Shop { @Override public void take(Token token) {} }
    public static class Implementer implements Taker { public void take(Token token) {} }
    public static class Inheritor extends Overrider {}
    public static class Late {
        static Object call() { return Shop.issue() != null; }
        static Object create() { return new Token(); }
    }

    static ByteLoader with(String... names) { return new ByteLoader().copy(names).copy("Main$Token"); }

    static Object link(String name) throws Exception {
        ByteLoader loader = with(name, "Main$Overrider");
        loader.init("Main$Token");
        return loader.init(name);
    }

    public static void main(String[] args) {
        Shop.issue();
        Try.full("field", () -> with("Main$Field").call("Main$Field", "run"));
        Try.full("method", () -> with("Main$Call").call("Main$Call", "run"));
        Try.full("interface method", () -> with("Main$InterfaceCall").call("Main$InterfaceCall", "run", new Till()));
        Try.full("override", () -> link("Main$Overrider"));
        Try.full("inherited override", () -> link("Main$Inheritor"));
        Try.full("implementation", () -> link("Main$Implementer"));

        ByteLoader late = with("Main$Late");
        Try.full("constraint first", () -> late.call("Main$Late", "call"));
        Try.full("then the load", () -> late.call("Main$Late", "create"));
        Try.full("and again", () -> late.call("Main$Late", "create"));
        Try.full("by hand", () -> late.loadClass("Main$Token"));

        ByteLoader twice = with();
        Try.full("first definition", () -> twice.loadClass("Main$Token"));
        Try.full("second definition", () -> twice.define("Main$Token", ByteLoader.bytes("Main$Token")));
        Try.full("interface", () -> twice.define("Main$Taker", ByteLoader.bytes("Main$Taker")));
        Try.full("interface again", () -> twice.define("Main$Taker", ByteLoader.bytes("Main$Taker")));
        Try.full("delegated", () -> Class.forName("Main$Shop", false, twice));
        Try.full("defined after delegating", () -> twice.define("Main$Shop", ByteLoader.bytes("Main$Shop")));

        Try.full("cast across loaders", () -> (Token) with().make("Main$Token"));
        Try.full("cast of an array", () -> (Token[]) (Object) new int[0][]);
        Try.full("cast within java.base", () -> (Integer) (Object) "text");
        Try.full("cast to the platform loader", () -> (java.sql.Date) (Object) new Token());
    }
}
