import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** javac, as an ordinary program, compiles copies of the sources on the class path. Arguments: copies, then files. */
public class RunJavac {
    public static void main(String[] args) throws IOException {
        Path folder = Files.createTempDirectory("javac");
        List<String> command = new ArrayList<>(List.of("-proc:none", "-cp", folder.toString()));
        for (int copy = 0; copy < Integer.parseInt(args[0]); copy++) {
            Path directory = Files.createDirectory(folder.resolve("copy" + copy));
            for (String name : Arrays.asList(args).subList(1, args.length)) {
                String source = new String(RunJavac.class.getResourceAsStream(name + ".txt").readAllBytes());
                command.add(Files.writeString(directory.resolve(name + ".java"), "package copy" + copy + ";" + source).toString());
            }
        }
        long checksum = ToolProvider.getSystemJavaCompiler().run(null, null, null, command.toArray(new String[0]));
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted().toList().reversed()) {
                checksum = checksum * 31 + (Files.isDirectory(file) ? 0 : Arrays.hashCode(Files.readAllBytes(file)));
                Files.delete(file);
            }
        }
        System.out.println("checksum " + checksum);
    }
}
