import java.io.IOException;
import java.io.OutputStream;
import java.lang.classfile.ClassFile;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.lang.reflect.AccessFlag;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** Lists the public top-level classes that source can import in each runtime. Arguments: Java 8's JRE, the output. */
public final class ImportableClasses {
    private ImportableClasses() {}

    public static void main(String[] args) throws IOException {
        String json = "{\"8\":" + toJson(inJars(Path.of(args[0], "lib"))) + ",\"25\":" + toJson(inOwnModules()) + "}";
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(Path.of(args[1])))) {
            out.write(json.getBytes(StandardCharsets.UTF_8));
        }
    }

    private static Set<String> inJars(Path lib) throws IOException {
        Set<String> classes = new TreeSet<>();
        for (Path jar : filesIn(lib, 2, ".jar")) {
            try (FileSystem zip = FileSystems.newFileSystem(jar)) {
                addPublic(zip.getPath("/"), Integer.MAX_VALUE, classes);
            }
        }
        // Thousands of names that nobody imports.
        classes.removeIf(name -> name.matches(".*\\.(internal|resources|corba|azul)\\..*"));
        return classes;
    }

    private static Set<String> inOwnModules() throws IOException {
        Set<String> classes = new TreeSet<>();
        FileSystem image = FileSystems.getFileSystem(URI.create("jrt:/"));
        for (ModuleReference module : ModuleFinder.ofSystem().findAll()) {
            for (ModuleDescriptor.Exports exports : module.descriptor().exports()) {
                Path folder = image.getPath("/modules", module.descriptor().name(), exports.source().replace('.', '/'));
                if (!exports.isQualified()) addPublic(folder, 1, classes);
            }
        }
        return classes;
    }

    private static void addPublic(Path folder, int depth, Set<String> classes) throws IOException {
        for (Path file : filesIn(folder, depth, ".class")) {
            if (file.toString().contains("$")) continue;
            var model = ClassFile.of().parse(file);
            if (model.flags().has(AccessFlag.PUBLIC)) classes.add(model.thisClass().asInternalName().replace('/', '.'));
        }
    }

    private static List<Path> filesIn(Path folder, int depth, String extension) throws IOException {
        try (Stream<Path> files = Files.walk(folder, depth)) {
            return files.filter(file -> file.toString().endsWith(extension)).toList();
        }
    }

    private static String toJson(Set<String> names) {
        return "[\"" + String.join("\",\"", names) + "\"]";
    }
}
