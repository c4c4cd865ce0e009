import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ServiceLoader;

public class Main {
    public static void main(String[] args) throws Exception {
        URL[] path = { new File("provider").toURI().toURL() };
        ClassLoader child = new URLClassLoader(path);

        greetAll("before:");
        Thread.currentThread().setContextClassLoader(child);
        greetAll("after:");
    }

    static void greetAll(String heading) {
        System.out.println(heading);
        for (Greeter greeter : ServiceLoader.load(Greeter.class)) {
            System.out.println("  " + greeter.greet());
        }
    }
}
