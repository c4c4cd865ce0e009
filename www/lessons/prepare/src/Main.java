public class Main {
    public static void main(String[] args) {
        Oven.report("later");
    }
}

class Oven {
    // Runs before the assignments below it.
    static { report("early"); }

    static int degrees = 180;
    static boolean fan = true;
    static String dish = "bread";
    static final int LIMIT = 250;

    static void report(String when) {
        System.out.println(when + ": " + degrees + " " + fan
                + " " + dish + " " + LIMIT);
    }
}
