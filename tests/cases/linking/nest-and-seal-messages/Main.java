// Nests and sealed hierarchies that have been taken apart since they were compiled.
public class Main {
    public static class Host {
        private static int secret = 1;
        public static class Member { public static Object peek() { return secret; } }
    }
    public sealed interface Shape permits Round, Quiet {}
    public static final class Round implements Shape {}
    static final class Quiet implements Shape {}
    public abstract static sealed class Base permits Heir {}
    public static final class Heir extends Base {}

    static final String MEMBER = "Main$Host$Member";

    public static void main(String[] args) {
        Try.full("whole nest", () -> new ByteLoader().copy("Main", "Main$Host", MEMBER).call(MEMBER, "peek"));
        Try.full("host in another loader", () -> new ByteLoader().copy("Main$Host", MEMBER).call(MEMBER, "peek"));
        Try.full("member alone", () -> new ByteLoader().copy(MEMBER).call(MEMBER, "peek"));
        Try.full("host missing", () -> new ByteLoader().copy("Main$Host", MEMBER).put("Main", null).call(MEMBER, "peek"));
        Try.full("not listed", () -> new ByteLoader().copy("Main$Host", MEMBER)
            .put("Main", ByteLoader.edited("Main", "Host$Member", "Host$Other")).call(MEMBER, "peek"));

        Try.full("interface in another loader", () -> new ByteLoader().copy("Main$Round").loadClass("Main$Round"));
        Try.full("class in another loader", () -> new ByteLoader().copy("Main$Heir").loadClass("Main$Heir"));
        Try.full("not permitted", () -> new ByteLoader().copy("Main$Shape")
            .define("Main$Square", ByteLoader.edited("Main$Round", "Round", "Square")));
        Try.full("not permitted to extend", () -> new ByteLoader().copy("Main$Base")
            .define("Main$Rival", ByteLoader.edited("Main$Heir", "Heir", "Rival")));
        Try.full("interface not permitted", () -> new ByteLoader().copy("Main$Shape")
            .define("Sub", new Asm(61, Asm.INTERFACE, "Sub", Asm.OBJECT, "Main$Shape").bytes()));
        Try.full("not public, in another package", () -> new ByteLoader().copy("Main$Shape")
            .define("p.Quiet", ByteLoader.edited("Main$Quiet", "Main$Quiet", "p/Quiet")));
    }
}
