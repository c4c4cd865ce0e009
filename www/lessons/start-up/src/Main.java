public class Main {
    public static void main(String[] args) {
        ClassLoader loader = Main.class.getClassLoader();
        while (loader != null) {
            Class<?> type = loader.getClass();
            System.out.println(type.getName());
            loader = loader.getParent();
            System.out.println("  parent: " + describe(loader));
            System.out.println("  superclass: " + type.getSuperclass().getName());
        }
    }

    static String describe(ClassLoader loader) {
        return loader == null ? "bootstrap (null)" : loader.getClass().getName();
    }
}
