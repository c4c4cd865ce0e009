// File channels, locks, mapped buffers and pipes.
import static java.nio.file.StandardOpenOption.*;

import java.nio.*;
import java.nio.channels.*;
import java.nio.channels.FileChannel.MapMode;
import java.util.concurrent.*;

public class Main {
    static ByteBuffer bytes(String text) {
        return ByteBuffer.wrap(text.getBytes());
    }

    public static void main(String[] args) throws Exception {
        try (Scratch s = new Scratch()) {
            channels(s);
            mapping(s);
            pipes(s);
        }
    }

    static void channels(Scratch s) throws Exception {
        try (FileChannel file = FileChannel.open(s.path("a"), CREATE, READ, WRITE);
                FileChannel other = FileChannel.open(s.path("b"), CREATE, READ, WRITE)) {
            s.show("gather", () -> file.write(new ByteBuffer[] {bytes("one"), bytes(""), bytes("two")}) + " " + file.position());
            s.show("write far", () -> file.write(bytes("!"), 8) + " " + file.position() + " " + s.read("a"));
            ByteBuffer[] parts = {ByteBuffer.allocate(2), ByteBuffer.allocateDirect(20)};
            s.show("scatter", () -> file.position(1).read(parts) + " " + (char) parts[1].get(0) + " " + file.read(parts));
            s.show("transfer", () -> file.transferTo(3, 99, other) + " " + other.transferFrom(file.position(0), 6, 3) + " " + s.read("b"));
            s.show("truncate", () -> file.position(7).truncate(4).position() + " " + file.size());
            file.force(true);
            FileLock lock = file.lock(0, 2, false);
            s.show("overlapping lock", () -> FileChannel.open(s.path("a"), WRITE).tryLock());
            s.show("other locks", () -> file.tryLock(2, 2, true).isShared() + " " + other.tryLock().isValid());
            lock.release();
            Thread.currentThread().interrupt();
            s.show("interrupted", () -> file.read(ByteBuffer.allocate(1)));
            s.show("afterwards", () -> Thread.interrupted() + " " + file.isOpen());
        }
        try (FileChannel file = FileChannel.open(s.path("a"), APPEND)) {
            s.show("append", () -> file.position() + " " + file.write(bytes("+")) + " " + s.read("a"));
        }
        try (AsynchronousFileChannel file = AsynchronousFileChannel.open(s.path("a"))) {
            s.show("asynchronous", () -> file.read(ByteBuffer.allocate(9), 1).get());
        }
    }

    static void mapping(Scratch s) throws Exception {
        MappedByteBuffer shared;
        try (FileChannel file = FileChannel.open(s.path("m"), CREATE, READ, WRITE)) {
            shared = file.map(MapMode.READ_WRITE, 0, 8);
            shared.put("mapped".getBytes());
            s.show("seen by a read", () -> s.read("m"));
            file.write(bytes("M"), 0);
            MappedByteBuffer view = file.map(MapMode.READ_ONLY, 2, 4), copy = file.map(MapMode.PRIVATE, 0, 8);
            shared.put(2, (byte) 'P');
            copy.put(1, (byte) '?');
            s.show("seen by mappings", () -> "" + (char) shared.get(0) + (char) shared.get(1) + (char) view.get(0) + (char) copy.get(1));
            s.show("read only", () -> view.put((byte) 0));
            file.map(MapMode.READ_WRITE, 10_001, 8).putLong(0, 42);
            s.show("far", () -> file.size() + " " + file.map(MapMode.READ_ONLY, 0, file.size()).load().getLong(10_001));
        }
        shared.put(7, (byte) '.');
        s.show("after the close", () -> s.read("m").substring(0, 9) + " " + shared.force().capacity());
    }

    static void pipes(Scratch s) throws Exception {
        Pipe pipe = Pipe.open();
        ExecutorService other = Executors.newSingleThreadExecutor();
        other.submit(() -> {
            try (Pipe.SinkChannel sink = pipe.sink()) {
                for (int i = 0; i < 300; i++) sink.write(ByteBuffer.allocate(1000));
            }
            return null;
        });
        s.show("piped", () -> Scratch.bytesOf(Channels.newInputStream(pipe.source())).length);

        Pipe idle = Pipe.open();
        idle.source().configureBlocking(false);
        s.show("nothing yet", () -> idle.source().read(ByteBuffer.allocate(1)));
        idle.source().configureBlocking(true);
        CountDownLatch started = new CountDownLatch(1);
        Future<Integer> blocked = other.submit(() -> {
            started.countDown();
            return idle.source().read(ByteBuffer.allocate(1));
        });
        started.await();
        Thread.sleep(50);
        other.shutdownNow();
        s.show("interrupted", blocked::get);
        s.show("no reader", () -> idle.sink().write(bytes("x")));
    }
}
