import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.net.URL;
import java.net.URLClassLoader;

public class Main {
    public static void main(String[] args) throws Exception {
        BufferedReader input =
                new BufferedReader(new InputStreamReader(System.in));
        do {
            runPlugin();
            System.gc();
            System.out.println("Enter reloads, q quits");
        } while ("".equals(input.readLine()));
    }

    static void runPlugin() throws Exception {
        URL[] path = { new File("plugin").toURI().toURL() };
        try (URLClassLoader loader = new URLClassLoader(path)) {
            Class<?> type = loader.loadClass("Plugin");
            ((Runnable) type.getConstructor().newInstance()).run();
        }
    }
}
