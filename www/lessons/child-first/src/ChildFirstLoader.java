import java.net.URL;
import java.net.URLClassLoader;

class ChildFirstLoader extends URLClassLoader {
    ChildFirstLoader(URL[] path) {
        super(path);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve)
            throws ClassNotFoundException {
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        try {
            return findClass(name);
        } catch (ClassNotFoundException notHere) {
            return getParent().loadClass(name);
        }
    }
}
