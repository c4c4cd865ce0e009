public class Shared {
    public static String origin() { return "Shared, from extension"; }
}
