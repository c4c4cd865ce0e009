// ServiceLoader and the context loader: laziness, order, each configuration error, and DriverManager's view of drivers.
import java.io.*;
import java.net.*;
import java.sql.*;
import java.util.*;

public class Main {
    public interface Codec {}
    public static class First implements Codec { static { System.out.println("  First is initialized"); } }
    public static class Second implements Codec { static { System.out.println("  Second is initialized"); } }
    public static class Stranger {}
    public static class Shy implements Codec { private Shy() {} }
    public static class Throwing implements Codec { public Throwing() { throw new IllegalStateException("no"); } }
    public static class Enrol {
        public static Object run() throws SQLException {
            DriverManager.registerDriver(new Mock());
            return Collections.list(DriverManager.getDrivers()).size();
        }
    }
    public static class Mock implements Driver {
        public Connection connect(String url, Properties info) { return null; }
        public boolean acceptsURL(String url) { return false; }
        public DriverPropertyInfo[] getPropertyInfo(String url, Properties info) { return null; }
        public int getMajorVersion() { return 1; }
        public int getMinorVersion() { return 0; }
        public boolean jdbcCompliant() { return false; }
        public java.util.logging.Logger getParentLogger() { return null; }
    }

    /** Serves one provider file from memory. */
    static ByteLoader listing(String text) {
        URLStreamHandler handler = new URLStreamHandler() {
            @Override protected URLConnection openConnection(URL url) {
                return new URLConnection(url) {
                    @Override public void connect() {}
                    @Override public InputStream getInputStream() throws IOException { return new ByteArrayInputStream(text.getBytes("UTF-8")); }
                };
            }
        };
        return new ByteLoader() {
            @Override protected Enumeration<URL> findResources(String name) throws IOException {
                return Collections.enumeration(Collections.singleton(new URL("memory", null, -1, name, handler)));
            }
        };
    }

    static Object names(Iterable<Codec> codecs) {
        List<String> names = new ArrayList<>();
        for (Codec codec : codecs) names.add(codec.getClass().getSimpleName());
        return names;
    }

    public static void main(String[] args) throws Exception {
        ClassLoader two = listing("# comment\nMain$Second\r\n  Main$First # again below\nMain$First");
        Iterator<Codec> lazy = ServiceLoader.load(Codec.class, two).iterator();
        System.out.println("has one: " + lazy.hasNext());
        lazy.next();
        Try.full("all", () -> names(ServiceLoader.load(Codec.class, two)));
        for (String text : new String[] {"Main$Gone", "Main$Stranger", "Main$Shy", "Main$Throwing", "two words"}) {
            Try.full(text, () -> names(ServiceLoader.load(Codec.class, listing(text))));
        }
        Try.full("its own copy of the interface", () -> names(ServiceLoader.load(Codec.class, listing("Main$First").copy("Main$First", "Main$Codec"))));

        Try.full("default context", () -> names(ServiceLoader.load(Codec.class)));
        Thread.currentThread().setContextClassLoader(two);
        Thread child = new Thread(() -> Try.full("inherited context", () -> names(ServiceLoader.load(Codec.class))));
        Thread.currentThread().setContextClassLoader(Main.class.getClassLoader());
        child.start();
        child.join();

        Try.full("drivers that the plugin sees", () -> new ByteLoader().copy("Main$Enrol", "Main$Mock").call("Main$Enrol", "run"));
        System.out.println("drivers that Main sees: " + Collections.list(DriverManager.getDrivers()).size());
    }
}
