public class Main {
    public static void main(String[] args) throws Exception {
        ClassLoader app = Main.class.getClassLoader();

        System.out.println("loadClass:");
        app.loadClass("QuietDriver");

        System.out.println("forName:");
        Class.forName("LoudDriver");
    }
}

class QuietDriver {
    static { System.out.println("  QuietDriver registers itself"); }
}

class LoudDriver {
    static { System.out.println("  LoudDriver registers itself"); }
}
