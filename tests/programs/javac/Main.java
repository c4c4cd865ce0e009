import java.io.InputStream;
import java.math.BigInteger;
import java.nio.file.*;
import java.security.MessageDigest;
import java.util.*;
import java.util.stream.Stream;

/** Compiles the sources that the arguments name as resources, and prints a digest of each class file. */
public class Main {
    public static void main(String[] resources) throws Exception {
        Path folder = Files.createTempDirectory("javac");
        List<String> command = new ArrayList<>(Arrays.asList("-g", "-encoding", "UTF-8", "-proc:none", "-d", folder.toString()));
        for (String resource : resources) {
            Path source = folder.resolve(Paths.get(resource).getFileName());
            try (InputStream in = Main.class.getResourceAsStream("/" + resource)) { Files.copy(in, source); }
            command.add(source.toString());
        }
        int status = com.sun.tools.javac.Main.compile(command.toArray(new String[0]));
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.sorted().toArray(Path[]::new)) {
                byte[] digest = MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(file));
                System.out.println(file.getFileName() + " " + new BigInteger(1, digest).toString(16));
                Files.delete(file);
            }
        }
        Files.delete(folder);
        System.exit(status);
    }
}
