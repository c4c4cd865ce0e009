import java.net.URLClassLoader;

public class Main {
    public static void main(String[] args) {
        ClassLoader app = ClassLoader.getSystemClassLoader();
        System.out.println("app: " + describe(app));
        System.out.println("parent: " + describe(app.getParent()));
        boolean hasUrls = app instanceof URLClassLoader;
        System.out.println("is a URLClassLoader: " + hasUrls);
        ClassLoader sql = java.sql.Date.class.getClassLoader();
        System.out.println("java.sql.Date: " + describe(sql));
    }

    static String describe(ClassLoader loader) {
        if (loader == null) return "bootstrap";
        return loader.getClass().getName();
    }
}
