// What Java 25 adds: compression between buffers, mapped segments, stream shortcuts and module readers.
import java.io.*;
import java.lang.foreign.*;
import java.lang.module.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;
import java.util.function.IntFunction;
import java.util.zip.*;

public class Main {
    public static void main(String[] args) throws Exception {
        List<IntFunction<ByteBuffer>> kinds = List.of(ByteBuffer::allocate, ByteBuffer::allocateDirect);
        for (var from : kinds) {
            for (var to : kinds) {
                ByteBuffer text = from.apply(99).put("one two one two".getBytes()).flip(), packed = to.apply(99), back = from.apply(99);
                try (Deflater deflater = new Deflater(); Inflater inflater = new Inflater()) {
                    deflater.setDictionary(text.duplicate());
                    deflater.setInput(text.duplicate());
                    deflater.finish();
                    deflater.deflate(packed);
                    inflater.setInput(packed.flip());
                    inflater.inflate(back);
                    inflater.setDictionary(text.duplicate());
                    System.out.println(inflater.inflate(back) + " " + back.flip().equals(text) + " " + inflater.finished());
                }
            }
        }
        try (Scratch s = new Scratch()) {
            Path file = s.write("a", "0123456789".repeat(3000));
            try (Arena arena = Arena.ofConfined(); FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                channel.map(FileChannel.MapMode.READ_WRITE, 1, 2, arena).fill((byte) '-');
            }
            try (InputStream in = new FileInputStream(file.toFile()); OutputStream out = new FileOutputStream(s.file("b"))) {
                s.show("streams", () -> new String(in.readNBytes(5)) + " " + in.transferTo(out) + " " + Files.mismatch(file, s.path("b")));
            }
            Path link = Files.createSymbolicLink(s.path("link"), file);
            Files.getFileAttributeView(link, BasicFileAttributeView.class, LinkOption.NOFOLLOW_LINKS).setTimes(FileTime.fromMillis(1), null, null);
            s.show("link time", () -> Files.getLastModifiedTime(link, LinkOption.NOFOLLOW_LINKS) + " " + (Files.getLastModifiedTime(link).toMillis() > 1));
            s.show("copied from the runtime", () -> Files.mismatch(Path.of(System.getProperty("java.home"), "lib/ct.sym"),
                    Files.copy(Path.of(System.getProperty("java.home"), "lib/ct.sym"), s.path("copy"))));
            ModuleReader reader = ModuleFinder.ofSystem().find("java.sql").orElseThrow().open();
            s.show("module", () -> reader.find("java/sql/Date.class") + " " + reader.read("none") + " " + reader.list().count());
            reader.close();
            s.show("closed", () -> reader.open("java/sql/Date.class"));
        }
        ProcessHandle self = ProcessHandle.current();
        System.out.println(self.isAlive() + " " + self.children().count() + " " + ProcessHandle.of(self.pid()).equals(Optional.of(self)));
    }
}
