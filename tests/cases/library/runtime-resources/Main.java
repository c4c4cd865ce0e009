// The JDK's own classes and data, read as resources and as files.
import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;

public class Main {
    static String magicOf(InputStream in) throws IOException {
        return Integer.toHexString(new DataInputStream(new ByteArrayInputStream(Scratch.bytesOf(in))).readInt());
    }

    public static void main(String[] args) throws Exception {
        Path home = Paths.get(System.getProperty("java.home"));
        for (Class<?> type : Arrays.asList(Object.class, java.sql.Driver.class, javax.crypto.Cipher.class)) {
            String name = type.getSimpleName() + ".class";
            URL url = type.getResource(name);
            System.out.println(url.toString().replace(home.toString(), "HOME") + " " + magicOf(url.openStream()) + " "
                    + Arrays.equals(Scratch.bytesOf(url.openStream()), Scratch.bytesOf(type.getResourceAsStream(name))));
        }
        System.out.println(ClassLoader.getSystemResource("java/lang/Missing.class") + " " + Object.class.getResource("none.txt"));
        System.out.println(Files.size(home.resolve("lib/tzdb.dat")) > 0);
        if (Files.exists(home.resolve("lib/rt.jar"))) {
            try (ZipFile jar = new ZipFile(home.resolve("lib/rt.jar").toFile())) {
                System.out.println(jar.stream().filter(entry -> entry.getName().startsWith("java/util/function/")).count());
                System.out.println(magicOf(jar.getInputStream(jar.getEntry("java/awt/Robot.class"))));
            }
        } else {
            java.nio.file.FileSystem image = FileSystems.getFileSystem(URI.create("jrt:/"));
            System.out.println(Files.list(image.getPath("/modules/java.base/java/util/function")).count());
            System.out.println(magicOf(Files.newInputStream(image.getPath("/modules/java.desktop/java/awt/Robot.class"))));
            System.out.println(Arrays.asList(Files.list(image.getPath("/packages/java.sql")).toArray()));
        }
    }
}
