import java.net.URLClassLoader;

public class Main {
    public static void main(String[] args) {
        ClassLoader app = ClassLoader.getSystemClassLoader();
        System.out.println("app: " + describe(app));
        System.out.println("parent: " + describe(app.getParent()));
        System.out.println("is a URLClassLoader: " + (app instanceof URLClassLoader));
        System.out.println("java.sql.Date: " + describe(java.sql.Date.class.getClassLoader()));
    }

    static String describe(ClassLoader loader) {
        return loader == null ? "bootstrap" : loader.getClass().getName();
    }
}
