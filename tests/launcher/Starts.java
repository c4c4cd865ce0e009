/** Main classes that are unusual, or wrong. */
public class Starts {
    public static void main(String[] args) { System.out.println("Starts.main"); }

    public static class NoMain { }

    public static class InstanceMain {
        public void main(String[] args) { System.out.println("instance"); }
    }

    public static class PrivateMain {
        private static void main(String[] args) { }
    }

    public static class IntMain {
        public static int main(String[] args) { return 0; }
    }

    public static class Inherited extends Starts {
        static { System.out.println("Inherited initialized"); }
    }

    public static class FailingInitializer extends Starts {
        static int value = Integer.parseInt("x");
    }

    public static class FailingHandler {
        public static void main(String[] args) {
            Thread.setDefaultUncaughtExceptionHandler((thread, error) -> { throw new IllegalStateException(); });
            throw new Error();
        }
    }
}
