import java.net.URL;
import java.net.URLClassLoader;

/** Loaders that go about their work in different ways. */
public class Delegation {
    static class Parental {}
    static class Rebel {}
    static class Fallback {}
    static class Sideways {}
    static class Early {}

    static class Searching extends ClassLoader {
        Searching(ClassLoader parent) { super(parent); }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (!name.endsWith("Parental") && !name.endsWith("Rebel")) throw new ClassNotFoundException(name);
            byte[] bytes = ByteLoader.bytes(name);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    static class ChildFirst extends Searching {
        ChildFirst() { super(Delegation.class.getClassLoader()); }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            try {
                return findClass(name);
            } catch (ClassNotFoundException e) {
                return getParent().loadClass(name);
            }
        }
    }

    static class Neighbour extends ClassLoader {
        Neighbour() { super(null); }

        @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
            return Class.forName(name, false, Delegation.class.getClassLoader());
        }
    }

    static class Eager extends ClassLoader {
        Eager() throws ClassNotFoundException { loadClass("Delegation$Early"); }
    }

    static class Growing extends URLClassLoader {
        Growing(URL url) { super(new URL[] {url}, null); }

        void add(URL url) { addURL(url); }
    }

    public static void main(String[] args) throws Exception {
        new Searching(null).loadClass("Delegation$Parental"); // loadClass
        ClassLoader childFirst = new ChildFirst();
        Class.forName("Delegation$Rebel", false, childFirst); // forName
        childFirst.loadClass("Delegation$Fallback");
        new Neighbour().loadClass("Delegation$Sideways");
        new Eager();

        Growing growing = new Growing(new URL("file:/two%20words/"));
        growing.add(new URL("file:/later.jar"));
        try {
            growing.loadClass("Nowhere"); // absent
        } catch (ClassNotFoundException e) {
            System.out.println(java.util.zip.Adler32.class); // library
        }
    }
}
