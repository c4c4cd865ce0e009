import java.io.*;
import java.net.*;
import java.util.jar.*;

/** Loads a class from a jar, as {@code java -jar} does. */
public class Jars {
    public static void main(String[] args) throws Exception {
        File jar = new File("jars.jar");
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        try (JarOutputStream out = new JarOutputStream(new FileOutputStream(jar), manifest);
                InputStream in = new FileInputStream("Hello.class")) {
            out.putNextEntry(new JarEntry("Hello.class"));
            for (int next = in.read(); next >= 0; next = in.read()) out.write(next);
        }
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toURI().toURL()}, null)) {
            System.out.println(loader.loadClass("Hello").getClassLoader());
        }
    }
}
