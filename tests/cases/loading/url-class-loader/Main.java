// URLClassLoader over folders and jars: order, manifests, sealing, resources, closing, and reloading a changed class.
import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.jar.*;

public class Main {
    static Path home;

    static byte[] saying(String name, String word) {
        return new Asm(52, Asm.CLASS, name, Asm.OBJECT).says(Asm.PUBLIC | Asm.STATIC, "word", word).bytes();
    }

    static URL jar(String name, String manifest, Object... entries) throws IOException {
        Path path = home.resolve(name);
        Files.createDirectories(path.getParent());
        Manifest parsed = new Manifest(new ByteArrayInputStream(("Manifest-Version: 1.0\n" + manifest).getBytes("UTF-8")));
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(path), parsed)) {
            for (int i = 0; i < entries.length; i += 2) {
                out.putNextEntry(new JarEntry((String) entries[i]));
                out.write((byte[]) entries[i + 1]);
            }
        }
        return path.toUri().toURL();
    }

    static URL folder(String name, String file, byte[] bytes) throws IOException {
        Path path = home.resolve(name).resolve(file);
        Files.createDirectories(path.getParent());
        Files.write(path, bytes);
        return home.resolve(name).toUri().toURL();
    }

    static URLClassLoader over(URL... urls) { return new URLClassLoader(urls, null); }

    static String ask(ClassLoader loader, String name) throws Exception {
        Class<?> found = loader.loadClass(name);
        return found.getMethod("word").invoke(null) + " from " + local(found.getProtectionDomain().getCodeSource().getLocation());
    }

    static String local(Object url) { return String.valueOf(url).replace(home.toString(), "HOME"); }

    public static void main(String[] args) throws Exception {
        home = Files.createTempDirectory("loaders").toRealPath();
        URL first = jar("first.jar", "Class-Path: lib/helper.jar absent.jar\nImplementation-Version: 1.2\nSealed: true\n",
            "p/A.class", saying("p/A", "first"), "note.txt", new byte[1]);
        jar("lib/helper.jar", "", "q/Helper.class", saying("q/Helper", "helper"));
        URL second = jar("two words.jar", "", "p/A.class", saying("p/A", "second"),
            "p/B.class", saying("p/B", "b"), "note.txt", new byte[2], "Wrong.class", saying("r/Wrong", "wrong"));
        URL classes = folder("classes", "p/A.class", saying("p/A", "folder"));
        URL broken = folder("junk", "broken.jar", new byte[40]);

        Try.full("first wins", () -> ask(over(first, second, classes), "p.A"));
        Try.full("second wins", () -> ask(over(second, first), "p.A"));
        Try.full("folder wins", () -> ask(over(classes, first), "p.A"));
        Try.full("past a broken jar", () -> ask(over(new URL(broken, "broken.jar"), new URL(broken, "none/"), first), "p.A"));
        Try.full("Class-Path", () -> ask(over(first), "q.Helper"));
        Try.full("parent wins", () -> ask(new URLClassLoader(new URL[] {first}, over(second)), "p.A"));
        Try.full("wrong name", () -> ask(over(second), "Wrong"));
        Try.full("no parent, no Main", () -> over(first).loadClass("Main"));

        URLClassLoader both = over(first, second);
        Package sealed = both.loadClass("p.A").getPackage();
        System.out.println(sealed.getName() + " " + sealed.getImplementationVersion() + " sealed " + sealed.isSealed());
        Try.full("into a sealed package", () -> ask(both, "p.B"));
        System.out.println(local(Collections.list(both.getResources("note.txt"))));
        System.out.println(local(both.loadClass("p.A").getResource("A.class")));

        URLClassLoader closing = over(second);
        closing.loadClass("p.A");
        closing.close();
        Try.full("loaded before closing", () -> ask(closing, "p.A"));
        Try.full("not loaded before closing", () -> ask(closing, "p.B"));

        URLClassLoader old = over(classes);
        old.loadClass("p.A");
        folder("classes", "p/A.class", saying("p/A", "edited"));
        Try.full("old loader", () -> ask(old, "p.A"));
        Try.full("new loader", () -> ask(over(classes), "p.A"));

        System.out.println(String.class.getPackage().getName() + " " + (String.class.getProtectionDomain().getCodeSource() == null));
        System.out.println(Arrays.stream(Package.getPackages()).anyMatch(each -> each.getName().equals("java.util.jar")));
        try (java.util.stream.Stream<Path> all = Files.walk(home)) {
            all.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
        }
    }
}
