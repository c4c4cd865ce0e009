// The stack traces that people paste into search engines when loading goes wrong.
public class Main {
    public static class Gone {}
    public static class Heir extends Gone {}
    public static class User implements Runnable { public void run() { new Heir(); } }
    public static class Catcher implements Runnable {
        public void run() { System.out.println(Gone.class); }
    }
    static class Broken { static int value = 1 / Integer.parseInt("0"); }
    static class BrokenHeir extends Broken {}
    static class Wrapped { static { if (true) throw new ExceptionInInitializerError("already"); } }

    static void trace(Runnable action) {
        try {
            action.run();
        } catch (Throwable t) {
            t.printStackTrace(System.out);
        }
    }

    static Runnable without(String name) throws Exception {
        return (Runnable) new ByteLoader().copy(name, "Main$Heir").put("Main$Gone", null).make(name);
    }

    public static void main(String[] args) throws Exception {
        Runnable user = without("Main$User");
        trace(user);
        trace(user);
        trace(without("Main$Catcher"));
        for (int i = 0; i < 3; i++) {
            try {
                System.out.println(i == 1 ? Broken.value : new BrokenHeir());
            } catch (LinkageError e) {
                e.printStackTrace(System.out);
            }
        }
        for (String name : new String[] {"Main$Wrapped", "Main$Wrapped", "com.mysql.jdbc.Driver"}) {
            try {
                Class.forName(name);
            } catch (ClassNotFoundException | LinkageError e) {
                e.printStackTrace(System.out);
            }
        }
    }
}
