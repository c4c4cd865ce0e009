import java.io.File;
import java.net.URL;

public class Main {
    public static void main(String[] args) throws Exception {
        System.out.println("server uses " + new Library());

        URL[] path = { new File("webapp").toURI().toURL() };
        ClassLoader webapp = new ChildFirstLoader(path);
        Class<?> type = webapp.loadClass("Library");
        Object library = type.getConstructor().newInstance();
        System.out.println("webapp uses " + library);
    }
}
