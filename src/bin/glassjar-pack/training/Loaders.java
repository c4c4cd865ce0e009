import java.io.*;
import java.lang.ref.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;

/** What a lesson on class loading does: custom loaders, resources, services, linkage errors and unloading. */
public class Loaders extends ClassLoader {
    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try {
            byte[] bytes = Files.readAllBytes(Paths.get(name + ".class"));
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    public static void main(String[] args) throws Exception {
        Class<?> copy = new Loaders().findClass("Hello");
        System.out.println(copy.getDeclaredConstructor().newInstance() + " from " + copy.getClassLoader().getParent());
        copy.getMethod("toString").invoke(copy.getConstructor().newInstance());
        try (InputStream in = Loaders.class.getResourceAsStream("Hello.class")) {
            new DataInputStream(in).readInt();
        }
        try (URLClassLoader loader = new URLClassLoader(new URL[] {new File(".").toURI().toURL()}, null)) {
            System.out.println(loader.loadClass("Hello").getProtectionDomain().getCodeSource().getLocation());
            loader.getResources("Hello.class").nextElement().openStream().close();
            for (Runnable service : ServiceLoader.load(Runnable.class, loader)) service.run();
        }
        new Properties().load(new StringReader("a=b"));
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        System.out.println(Arrays.asList(new WeakReference<>(copy, queue), new PhantomReference<>(copy, queue),
                new ExceptionInInitializerError(), new NoClassDefFoundError(), new NoSuchMethodError(), new NoSuchFieldError(),
                new VerifyError(), new ClassFormatError(), new UnsupportedClassVersionError(), new IllegalAccessError(),
                new AbstractMethodError(), new ClassCircularityError(), new SecurityException(), new NoSuchFileException("")));
        System.gc();
        Thread.sleep(1);
    }
}
