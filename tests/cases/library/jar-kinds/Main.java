// Jars as tools really write them, and damaged ones, through JarFile and URLClassLoader.
import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.jar.*;
import java.util.zip.*;

public class Main {
    public static class Plugin {}

    static final String PLUGIN = "Main$Plugin.class";

    static void put(ZipOutputStream out, String name, byte[] bytes, int method) throws IOException {
        ZipEntry entry = new ZipEntry(name);
        entry.setMethod(method);
        if (method == ZipEntry.STORED) {
            CRC32 crc = new CRC32();
            crc.update(bytes);
            entry.setCrc(crc.getValue());
            entry.setSize(bytes.length);
        }
        entry.setComment("about " + name);
        out.putNextEntry(entry);
        out.write(bytes);
    }

    /** Deflated entries get data descriptors, and more than 65,535 entries make it zip64. */
    static byte[] jar(int method, int fillers, String manifest, byte[] text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream out = new ZipOutputStream(bytes)) {
            out.setComment("a comment");
            put(out, "META-INF/MANIFEST.MF", ("Manifest-Version: 1.0\r\n" + manifest + "\n").getBytes(), method);
            put(out, "META-INF/versions/11/文 本.txt", "newer".getBytes(), method);
            put(out, "folder/", new byte[0], method);
            for (int i = 0; i < fillers; i++) put(out, "f" + i, new byte[0], ZipEntry.STORED);
            put(out, "文 本.txt", text, method);
            put(out, PLUGIN, Scratch.bytesOf(Main.class.getResourceAsStream(PLUGIN)), method);
        }
        return bytes.toByteArray();
    }

    static byte[] join(byte[] first, byte[] second) {
        byte[] both = Arrays.copyOf(first, first.length + second.length);
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
    }

    static void use(Scratch s, String name, byte[] bytes) throws IOException {
        Path path = Files.write(s.path(name + ".jar"), bytes);
        s.show(name, () -> {
            try (JarFile jar = new JarFile(path.toFile());
                    URLClassLoader loader = new URLClassLoader(new URL[] {path.toUri().toURL()}, null)) {
                Class<?> plugin = loader.loadClass("Main$Plugin");
                return Arrays.asList(jar.size(), jar.getComment(), jar.getEntry("folder"), jar.getEntry(PLUGIN).getComment(),
                        jar.getEntry(PLUGIN).getMethod(), jar.getEntry("none"), Collections.list(jar.entries()).size(),
                        jar.getManifest().getMainAttributes().getValue("Wrapped"), plugin != Plugin.class,
                        Scratch.textOf(loader.getResourceAsStream("文 本.txt")), loader.getResource("beside.txt"));
            }
        });
    }

    public static void main(String[] args) throws Exception {
        try (Scratch s = new Scratch()) {
            byte[] text = "plain".getBytes(), script = "#!/bin/sh\nexec java -jar \"$0\"\n".getBytes();
            byte[] plain = jar(ZipEntry.DEFLATED, 0, "Wrapped: one\n two\n", text);
            s.write("lib/beside.txt", "");
            use(s, "descriptors", plain);
            use(s, "stored", jar(ZipEntry.STORED, 0, "", text));
            use(s, "script", join(script, plain));
            use(s, "padded", join(plain, new byte[100]));
            use(s, "zip64", jar(ZipEntry.DEFLATED, 66_000, "", text));
            use(s, "releases", jar(ZipEntry.DEFLATED, 0, "Multi-Release: true\n", text));
            use(s, "class-path", jar(ZipEntry.DEFLATED, 0, "Class-Path: none.jar lib/\n", text));

            Path outer = Files.write(s.path("outer.jar"), jar(ZipEntry.STORED, 0, "", plain));
            try (JarFile jar = new JarFile(outer.toFile(), true, ZipFile.OPEN_READ | ZipFile.OPEN_DELETE);
                    JarInputStream inner = new JarInputStream(jar.getInputStream(jar.getEntry("文 本.txt")))) {
                for (JarEntry entry; (entry = inner.getNextJarEntry()) != null; ) System.out.println("nested " + entry);
                System.out.println("outer exists " + Files.exists(outer));
            }

            use(s, "empty", new byte[0]);
            use(s, "html", "<html><body>404 Not Found</body></html>".getBytes());
            use(s, "cut-off", Arrays.copyOf(plain, plain.length - 40));
            use(s, "headless", Arrays.copyOfRange(plain, 9, plain.length));
            plain[1]++;
            use(s, "bad-local-header", plain);
            s.show("missing", () -> new ZipFile(s.file("none.jar")));

            Path zip = s.path("made.zip");
            try (java.nio.file.FileSystem inside =
                    FileSystems.newFileSystem(URI.create("jar:" + zip.toUri()), Collections.singletonMap("create", "true"))) {
                Files.write(Files.createDirectories(inside.getPath("a/b")).resolve("c"), text);
            }
            s.show("zipfs", () -> Scratch.textOf(URI.create("jar:" + zip.toUri() + "!/a/b/c").toURL().openStream()));
        }
    }
}
