public class Main {
    public static void main(String[] args) {
        ClassLoader loader = Main.class.getClassLoader();
        while (loader != null) {
            Class<?> type = loader.getClass();
            System.out.println(type.getName());
            loader = loader.getParent();
            System.out.println("  parent: " + describe(loader));
            Class<?> above = type.getSuperclass();
            System.out.println("  superclass: " + above.getName());
        }
    }

    static String describe(ClassLoader loader) {
        if (loader == null) return "bootstrap (null)";
        return loader.getClass().getName();
    }
}
