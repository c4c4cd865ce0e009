// java.nio.file: links, attributes, copying, moving, folder streams, stores and watching.
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.*;
import static java.nio.file.StandardWatchEventKinds.*;

import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;
import java.util.concurrent.TimeUnit;

public class Main {
    public static void main(String[] args) throws Exception {
        try (Scratch s = new Scratch()) {
            links(s);
            attributes(s);
            copying(s);
            folders(s);
            watching(s);
        }
    }

    static void links(Scratch s) throws Exception {
        Path file = s.write("real/inner/file", "text");
        Path link = Files.createSymbolicLink(s.path("link"), Paths.get("real/inner"));
        s.show("through a link", () -> s.read("link/file") + " " + Files.readSymbolicLink(link) + " " + link.resolve("..").toRealPath());
        s.show("the link itself", () -> Files.isSymbolicLink(link) + " " + Files.isDirectory(link, NOFOLLOW_LINKS) + " " + Files.isDirectory(link));
        s.show("not a link", () -> Files.readSymbolicLink(file));
        Path dangling = Files.createSymbolicLink(s.path("dangling"), s.path("target"));
        s.show("dangling", () -> Files.exists(dangling) + " " + Files.exists(dangling, NOFOLLOW_LINKS) + " " + Files.notExists(dangling));
        s.show("create at a link", () -> Files.createFile(dangling));
        s.show("write through it", () -> Files.write(dangling, new byte[3]) + " " + Files.size(s.path("target")));
        s.show("open without following", () -> Files.newByteChannel(dangling, NOFOLLOW_LINKS));
        s.show("loop", () -> Files.size(Files.createSymbolicLink(s.path("loop"), Paths.get("loop"))));
        Path hard = Files.createLink(s.path("hard"), file);
        s.show("hard link", () -> Files.isSameFile(hard, file) + " " + Files.getAttribute(file, "unix:nlink"));
        Files.delete(file);
        s.show("its last name", () -> s.read("hard") + " " + Files.getAttribute(hard, "unix:nlink"));
        s.show("hard link to a folder", () -> Files.createLink(s.path("no"), s.path("real")));
        s.show("under a file", () -> Files.createDirectory(hard.resolve("x")));
        s.show("read a folder", () -> Files.readAllBytes(s.root));
    }

    static void attributes(Scratch s) throws Exception {
        Path file = Files.createTempFile(s.root, "a", "b");
        s.show("temporary", () -> PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-----"));
        Files.getFileAttributeView(file, BasicFileAttributeView.class).setTimes(FileTime.fromMillis(86_400_123), FileTime.fromMillis(5000), null);
        s.show("attributes", () -> new TreeMap<>(Files.readAttributes(file, "unix:mode,size,lastModifiedTime,lastAccessTime,isOther")));
        s.show("owner", () -> Files.getOwner(file).getName().equals(System.getProperty("user.name")));
        s.run("same owner", () -> Files.setOwner(file, Files.getOwner(file)));
        s.show("unknown user", () -> FileSystems.getDefault().getUserPrincipalLookupService().lookupPrincipalByName("no-such-user"));
        s.show("access", () -> Files.isReadable(file) + " " + Files.isWritable(file) + " " + Files.isExecutable(file));
        s.show("store", () -> Files.getFileStore(file).getTotalSpace() >= Files.getFileStore(file).getUsableSpace());
    }

    static void copying(Scratch s) throws Exception {
        Path source = Files.setLastModifiedTime(s.write("source", "one"), FileTime.fromMillis(9000));
        s.show("copy", () -> Files.getLastModifiedTime(Files.copy(source, s.path("copy"), COPY_ATTRIBUTES)) + " " + s.read("copy"));
        s.show("copy again", () -> Files.copy(source, s.path("copy")));
        s.show("copy a link", () -> Files.isSymbolicLink(Files.copy(s.path("link"), s.path("link2"), NOFOLLOW_LINKS)));
        s.show("move over a full folder", () -> Files.move(source, s.path("real"), REPLACE_EXISTING));
        s.show("move atomically", () -> Files.move(s.write("new", "two"), source, ATOMIC_MOVE) + " " + s.read("source"));
        s.show("move into itself", () -> Files.move(s.path("real"), s.path("real/inner/x")));
        s.show("move nothing", () -> Files.move(s.path("none"), s.path("x")));
        Files.newOutputStream(s.path("brief"), StandardOpenOption.CREATE_NEW, StandardOpenOption.DELETE_ON_CLOSE).close();
        s.show("deleted on close", () -> Files.exists(s.path("brief")));
    }

    static void folders(Scratch s) throws Exception {
        for (String name : "x.java y.java z.txt sub/w.java".split(" ")) s.write("tree/" + name, name);
        try (DirectoryStream<Path> stream = Files.newDirectoryStream(s.path("tree"), "*.java")) {
            Set<Path> found = new TreeSet<>();
            stream.forEach(found::add);
            s.show("glob", () -> found);
            SecureDirectoryStream<Path> secure = (SecureDirectoryStream<Path>) stream;
            secure.move(Paths.get("z.txt"), secure, Paths.get("sub/z.txt"));
            secure.deleteFile(Paths.get("x.java"));
            s.run("delete a folder as a file", () -> secure.deleteFile(Paths.get("sub")));
        }
        s.show("walk", () -> Arrays.asList(Files.walk(s.path("tree")).sorted().toArray()));
        s.show("list a file", () -> Files.list(s.path("source")));
    }

    static void watching(Scratch s) throws Exception {
        Path folder = Files.createDirectory(s.path("watched"));
        WatchService service = FileSystems.getDefault().newWatchService();
        WatchKey key = folder.register(service, ENTRY_CREATE, ENTRY_MODIFY, ENTRY_DELETE);
        Files.delete(Files.move(s.write("watched/a", "text"), s.path("watched/b")));
        Files.delete(folder);
        Set<String> seen = new LinkedHashSet<>();
        do {
            for (WatchEvent<?> event : service.poll(60, TimeUnit.SECONDS).pollEvents()) seen.add(event.kind() + " " + event.context());
        } while (key.reset());
        for (WatchEvent<?> event : key.pollEvents()) seen.add(event.kind() + " " + event.context());
        s.show("watched", () -> seen);
        service.close();
        s.show("closed", service::take);
    }
}
