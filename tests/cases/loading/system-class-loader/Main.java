// -Djava.system.class.loader puts a loader of the program's own in front of the app loader, and main is asked of it.
import java.util.*;

public class Main {
    public static class Mine extends ClassLoader {
        public final List<String> asked = new ArrayList<>();

        public Mine(ClassLoader parent) { super(parent); }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            asked.add(name);
            return super.loadClass(name, resolve);
        }
    }

    public static void main(String[] args) {
        ClassLoader system = ClassLoader.getSystemClassLoader();
        for (ClassLoader loader = system; loader != null; loader = loader.getParent()) System.out.println(loader.getClass().getName());
        System.out.println("context: " + (Thread.currentThread().getContextClassLoader() == system));
        System.out.println("defined by its parent: " + (Main.class.getClassLoader() == system.getParent()));
        System.out.println("asked for Main: " + ((Mine) system).asked.contains("Main"));
    }
}
