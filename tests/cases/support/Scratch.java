import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.stream.*;

/** A temporary folder, and a way to print outcomes without its random name. */
class Scratch implements AutoCloseable {
    interface Action {
        void run() throws Exception;
    }

    final Path root;

    Scratch() throws IOException {
        root = Files.createTempDirectory("scratch").toRealPath();
    }

    Path path(String name) { return root.resolve(name); }

    File file(String name) { return new File(root.toFile(), name); }

    Path write(String name, String text) throws IOException {
        Files.createDirectories(path(name).getParent());
        return Files.write(path(name), text.getBytes(StandardCharsets.UTF_8));
    }

    String read(String name) throws IOException {
        return new String(Files.readAllBytes(path(name)), StandardCharsets.UTF_8).replace('\0', '_');
    }

    void show(String label, Callable<?> action) {
        Object outcome;
        try {
            outcome = action.call();
        } catch (Exception | LinkageError e) {
            outcome = e;
        }
        System.out.println(label + ": " + String.valueOf(outcome).replace(root.toString(), "~"));
    }

    void run(String label, Action action) {
        show(label, () -> {
            action.run();
            return "done";
        });
    }

    static byte[] bytesOf(InputStream stream) throws IOException {
        try (InputStream in = stream) {
            ByteArrayOutputStream all = new ByteArrayOutputStream();
            byte[] buffer = new byte[1000];
            for (int count; (count = in.read(buffer)) > 0; ) all.write(buffer, 0, count);
            return all.toByteArray();
        }
    }

    static String textOf(InputStream stream) throws IOException {
        return new String(bytesOf(stream), StandardCharsets.UTF_8);
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> tree = Files.walk(root)) {
            for (Path path : tree.sorted(Comparator.reverseOrder()).collect(Collectors.toList())) Files.delete(path);
        }
    }
}
