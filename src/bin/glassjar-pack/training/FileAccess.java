import java.io.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;
import java.util.stream.Stream;
import java.util.zip.*;

// Reads: java.security
/** Files by streams, paths and channels, and compression. */
public class FileAccess {
    public static void main(String[] args) throws IOException {
        Path root = Files.createTempDirectory("files");
        Path text = Files.write(Files.createDirectories(root.resolve("a/b")).resolve("c.txt"), Arrays.asList("one", "two"));
        try (PrintWriter out = new PrintWriter(new FileWriter(text.toFile(), true));
                BufferedReader in = new BufferedReader(new FileReader(text.toFile()));
                Scanner scanner = new Scanner(text.toFile());
                RandomAccessFile file = new RandomAccessFile(text.toFile(), "rw");
                FileChannel channel = file.getChannel();
                Stream<String> lines = Files.lines(text)) {
            out.println(in.readLine() + scanner.next() + lines.count() + Files.readAllLines(text));
            channel.write(ByteBuffer.allocateDirect(8).order(ByteOrder.LITTLE_ENDIAN));
        }
        Files.move(Files.copy(text, root.resolve("copy")), root.resolve("moved"), StandardCopyOption.REPLACE_EXISTING);
        File zip = File.createTempFile("pack", ".zip", root.toFile());
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(zip.toPath()))) {
            out.putNextEntry(new ZipEntry("entry"));
            new DataOutputStream(out).writeUTF("text");
        }
        try (ZipFile archive = new ZipFile(zip); ZipInputStream in = new ZipInputStream(Files.newInputStream(zip.toPath()))) {
            archive.getInputStream(archive.entries().nextElement()).read();
            in.getNextEntry();
        }
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write("text".getBytes(StandardCharsets.UTF_16));
        }
        new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray())).read();
        Files.walkFileTree(root, new SimpleFileVisitor<Path>() {});
        try (Stream<Path> tree = Files.walk(root)) {
            tree.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
        }
        System.out.println(Arrays.asList(new FileNotFoundException(), new EOFException(), new UncheckedIOException(new IOException()),
                new FileAlreadyExistsException(""), new DirectoryNotEmptyException(""), FileTime.fromMillis(0).toMillis()));
    }
}
