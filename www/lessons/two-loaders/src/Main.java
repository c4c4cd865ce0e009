import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;

public class Main {
    public static void main(String[] args) throws Exception {
        URL[] path = { new File("copy").toURI().toURL() };
        ClassLoader parent = null;
        ClassLoader other = new URLClassLoader(path, parent);
        Class<?> theirs = other.loadClass("Coin");

        boolean alike = theirs.getName().equals(Coin.class.getName());
        System.out.println("same name: " + alike);
        System.out.println("same class: " + (theirs == Coin.class));
        try {
            Coin coin = (Coin) theirs.getConstructor().newInstance();
            System.out.println("the cast works");
        } catch (ClassCastException different) {
            System.out.println(different.getClass().getName());
        }
    }
}
