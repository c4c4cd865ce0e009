import java.io.File;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;

public class Main {
    static Object kept;

    public static void main(String[] args) throws Exception {
        WeakReference<Class<?>> type = visit();
        System.gc();
        System.out.println("unloaded: " + (type.get() == null));
    }

    static WeakReference<Class<?>> visit() throws Exception {
        URL[] path = { new File("guests").toURI().toURL() };
        try (URLClassLoader loader = new URLClassLoader(path)) {
            Class<?> type = loader.loadClass("Guest");
            Object guest = type.getConstructor().newInstance();
            // kept = guest;
            return new WeakReference<>(type);
        }
    }
}
