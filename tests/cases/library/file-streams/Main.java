// java.io.File and its streams: results and messages on the unhappy paths too.
import java.io.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws Exception {
        try (Scratch s = new Scratch()) {
            files(s);
            streams(s);
            randomAccess(s);
        }
        System.out.println("console " + System.console());
        try (OutputStream out = new FileOutputStream(FileDescriptor.out)) {
            out.write("straight to the descriptor\n".getBytes());
        }
        System.out.println("lost after the close");
    }

    static void files(Scratch s) throws Exception {
        File file = s.file("a/b/c.txt"), folder = file.getParentFile();
        s.show("create without a folder", file::createNewFile);
        s.show("mkdir, mkdirs, again", () -> folder.mkdir() + " " + folder.mkdirs() + " " + folder.mkdirs());
        s.show("create twice", () -> file.createNewFile() + " " + file.createNewFile() + " " + folder.createNewFile());
        s.show("kinds", () -> file.isFile() + " " + file.isDirectory() + " " + folder.isDirectory() + " " + s.file(".x").isHidden());
        s.show("under a file", () -> new File(file, "x").createNewFile());
        s.show("list a file", file::list);
        s.show("canonical", () -> s.file("a/./b/../none/../b/more//x").getCanonicalPath());
        s.show("time", () -> file.setLastModified(1234567000L) + " " + file.lastModified() + " " + s.file("none").lastModified());
        s.show("executable", () -> file.canExecute() + " " + file.setExecutable(true) + " " + file.canExecute());
        s.show("delete a full folder", folder::delete);
        s.show("rename into itself", () -> s.file("a").renameTo(s.file("a/b/d")));
        s.show("rename over a folder", () -> file.renameTo(s.file("a")));
        s.show("rename a folder", () -> folder.renameTo(s.file("moved")) + " " + Arrays.asList(s.file("moved").list()));
        s.show("long name", () -> s.file(new String(new char[300]).replace('\0', 'n')).createNewFile());
        s.show("space", () -> s.root.toFile().getUsableSpace() > 0 && s.file("none").getTotalSpace() == 0);
        s.show("empty path", () -> new FileInputStream(""));
        s.show("roots", () -> Arrays.asList(File.listRoots()));
    }

    static void streams(Scratch s) throws Exception {
        s.show("read nothing", () -> new FileInputStream(s.file("none")));
        s.show("read a folder", () -> new FileInputStream(s.file("a")));
        s.show("write a folder", () -> new FileOutputStream(s.file("a")));
        s.write("data", "0123456789");
        try (FileOutputStream first = new FileOutputStream(s.file("data"), true);
                FileOutputStream second = new FileOutputStream(s.file("data"), true)) {
            first.write('a');
            second.write("xbcx".getBytes(), 1, 2);
            first.write('d');
            first.getFD().sync();
            s.run("write out of bounds", () -> first.write(new byte[2], 1, 2));
            s.run("write null", () -> first.write(null, 0, 0));
        }
        FileInputStream in = new FileInputStream(s.file("data"));
        s.show("skip and read", () -> in.skip(3) + " " + in.read() + " " + in.available() + " " + in.skip(-2) + " " + in.read());
        s.show("skip before the start", () -> in.skip(-99));
        s.show("read after a delete", () -> s.file("data").delete() + " " + in.read(new byte[99]) + " " + in.read() + " " + in.read(new byte[0]));
        s.show("skip past the end", () -> in.skip(5) + " " + in.available());
        in.close();
        in.close();
        s.show("read after the close", in::read);
        s.show("valid", () -> in.getFD().valid());
        s.show("null device", () -> {
            try (OutputStream out = new FileOutputStream("/dev/null")) {
                out.write(1);
            }
            return Scratch.bytesOf(new FileInputStream("/dev/null")).length;
        });
    }

    static void randomAccess(Scratch s) throws Exception {
        s.show("open nothing", () -> new RandomAccessFile(s.file("none"), "r"));
        try (RandomAccessFile file = new RandomAccessFile(s.file("random"), "rwd")) {
            file.seek(4);
            s.show("length after a seek", file::length);
            file.writeUTF("é");
            file.writeLong(-2);
            file.seek(4);
            s.show("read back", () -> file.readUTF() + " " + file.readLong() + " " + file.getFilePointer());
            s.show("past the end", file::readInt);
            file.setLength(3);
            s.show("cut", () -> file.getFilePointer() + " " + s.read("random"));
            s.run("negative seek", () -> file.seek(-1));
            s.run("negative length", () -> file.setLength(-1));
        }
        try (RandomAccessFile file = new RandomAccessFile(s.file("random"), "r")) {
            s.run("write when reading", () -> file.write(1));
            s.run("cut when reading", () -> file.setLength(0));
        }
    }
}
