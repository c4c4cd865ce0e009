package glassjar;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.JavaFileObject.Kind;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;

/** Adds to the standard file manager what changes with each compile: sources, loose classes and the output. */
final class MemoryFiles extends ForwardingJavaFileManager<StandardJavaFileManager> {
    /** Each compiled class as its path and its bytes. */
    final List<Object[]> output = new ArrayList<>();
    private final Map<String, List<JavaFileObject>> classesByPackage = new HashMap<>();
    private boolean patching;

    MemoryFiles(StandardJavaFileManager standard) {
        super(standard);
    }

    /** Forgets the last compile. */
    void reset(String[] classPaths, byte[][] classes) {
        output.clear();
        classesByPackage.clear();
        patching = false;
        for (int i = 0; i < classPaths.length; i++) {
            MemoryFile file = new MemoryFile(classPaths[i], Kind.CLASS, classes[i]);
            String packageName = file.binaryName().substring(0, Math.max(0, classPaths[i].lastIndexOf('/')));
            if (!classesByPackage.containsKey(packageName)) classesByPackage.put(packageName, new ArrayList<>());
            classesByPackage.get(packageName).add(file);
        }
    }

    /** From now on the sources count as part of the one module that has a patch path. */
    void patch() {
        patching = true;
    }

    static JavaFileObject source(String path, String text) {
        return new MemoryFile(path, Kind.SOURCE, text);
    }

    @Override
    public Iterable<JavaFileObject> list(Location location, String packageName, Set<Kind> kinds, boolean recurse)
            throws IOException {
        Iterable<JavaFileObject> standard = super.list(location, packageName, kinds, recurse);
        boolean isClassPath = location == StandardLocation.CLASS_PATH && kinds.contains(Kind.CLASS);
        if (!isClassPath || !classesByPackage.containsKey(packageName)) return standard;
        List<JavaFileObject> all = new ArrayList<>(classesByPackage.get(packageName));
        for (JavaFileObject file : standard) all.add(file);
        return all;
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        return file instanceof MemoryFile memory ? memory.binaryName() : super.inferBinaryName(location, file);
    }

    @Override
    public boolean isSameFile(FileObject a, FileObject b) {
        return a instanceof MemoryFile || b instanceof MemoryFile ? a == b : super.isSameFile(a, b);
    }

    @Override
    public boolean contains(Location location, FileObject file) throws IOException {
        return file instanceof MemoryFile ? patching : super.contains(location, file);
    }

    @Override
    public Location getLocationForModule(Location location, JavaFileObject file) throws IOException {
        if (!(file instanceof MemoryFile)) return super.getLocationForModule(location, file);
        if (location != StandardLocation.PATCH_MODULE_PATH) return null;
        return listLocationsForModules(location).iterator().next().iterator().next();
    }

    @Override
    public JavaFileObject getJavaFileForOutput(Location location, String className, Kind kind, FileObject sibling) {
        String path = className.replace('.', '/') + kind.extension;
        return new MemoryFile(path, kind, null) {
            @Override
            public OutputStream openOutputStream() {
                return new ByteArrayOutputStream() {
                    @Override
                    public void close() {
                        output.add(new Object[] {path, toByteArray()});
                    }
                };
            }
        };
    }

    private static class MemoryFile extends SimpleJavaFileObject {
        private final String path;
        /** A source's text or a class's bytes. */
        private final Object content;

        MemoryFile(String path, Kind kind, Object content) {
            super(uriOf(path), kind);
            this.path = path;
            this.content = content;
        }

        String binaryName() {
            return path.substring(0, path.length() - kind.extension.length()).replace('/', '.');
        }

        @Override
        public String getName() {
            return path;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return (String) content;
        }

        @Override
        public InputStream openInputStream() {
            return new ByteArrayInputStream((byte[]) content);
        }

        private static URI uriOf(String path) {
            try {
                return new URI("memory", null, "/".concat(path), null);
            } catch (java.net.URISyntaxException impossible) {
                throw new AssertionError("this constructor quotes what a path may not hold", impossible);
            }
        }
    }
}
