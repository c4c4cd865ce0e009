import java.io.*;
import java.nio.file.*;
import java.util.*;
import javax.tools.*;

// Reads: /lib/modules module-info.class /tools.jar /rt.jar /resources.jar /jsse.jar /jce.jar /charsets.jar /jfr.jar
// Reads: /cldrdata.jar /dnsns.jar /jaccess.jar /localedata.jar /nashorn.jar /sunec.jar /sunjce_provider.jar
// Reads: /sunpkcs11.jar /zipfs.jar
/** Compiles the other training programs, and a faulty one. */
public class Javac {
    public static void main(String[] args) throws IOException {
        Path out = Files.createTempDirectory("javac");
        Path faulty = Files.write(out.resolve("Faulty.java"), Arrays.asList("class Faulty { int f() { Strin s = 1; g(s); f(1); } }"));
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        compiler.run(null, null, new ByteArrayOutputStream(), faulty.toString());
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null)) {
            File[] sources = new File(".").listFiles((folder, name) -> name.matches("(Console|Modern|Reflection|Loaders|Streams).java"));
            List<String> options = Arrays.asList("-d", out.toString(), "-g", "-Xlint", "-encoding", "UTF-8");
            if (!compiler.getTask(null, files, new DiagnosticCollector<>(), options, null, files.getJavaFileObjects(sources)).call()) {
                throw new AssertionError("the training programs do not compile");
            }
        }
    }
}
