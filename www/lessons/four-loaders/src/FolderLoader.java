import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;

class FolderLoader extends ClassLoader {
    private final String folder;

    FolderLoader(String folder) {
        this.folder = folder;
    }

    // Called only after the parents have failed.
    @Override
    protected Class<?> findClass(String name)
            throws ClassNotFoundException {
        String file = name.replace('.', '/') + ".class";
        try {
            byte[] bytes = Files.readAllBytes(Paths.get(folder, file));
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException missing) {
            throw new ClassNotFoundException(name, missing);
        }
    }
}
