// Inflater, Deflater and the checksums. Compressed bytes vary with the JDK's zlib, so only what they hold is printed.
import java.io.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.zip.*;

public class Main {
    static final byte[] DATA = new byte[200_000];
    static final byte[] DICTIONARY = "abcabd".getBytes();

    /** Takes the output a few bytes at a time, and calls {@code midway} between the halves of the input. */
    static byte[] deflate(Deflater deflater, Runnable midway) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        byte[] buffer = new byte[13];
        deflater.setInput(DATA, 0, DATA.length / 2);
        while (!deflater.needsInput()) packed.write(buffer, 0, deflater.deflate(buffer));
        midway.run();
        deflater.setInput(DATA, DATA.length / 2, DATA.length / 2);
        deflater.finish();
        while (!deflater.finished()) packed.write(buffer, 0, deflater.deflate(buffer));
        return packed.toByteArray();
    }

    static String inflate(Inflater inflater, byte[] packed) throws DataFormatException {
        inflater.setInput(Arrays.copyOf(packed, packed.length + 3));
        byte[] data = new byte[DATA.length + 1];
        String note = "";
        for (int count = 0; !inflater.finished(); ) {
            count += inflater.inflate(data, count, Math.min(999, data.length - count));
            if (inflater.needsDictionary()) {
                note = " dictionary " + inflater.getAdler();
                inflater.setDictionary(DICTIONARY);
            }
        }
        return Arrays.equals(Arrays.copyOf(data, DATA.length), DATA) + " left " + inflater.getRemaining()
                + " out " + inflater.getBytesWritten() + " in " + (inflater.getBytesRead() == packed.length) + note;
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(1);
        for (int i = 0; i < DATA.length; i++) DATA[i] = (byte) ('a' + random.nextInt(4));
        try (Scratch s = new Scratch()) {
            for (int level = -1; level <= 9; level++) {
                Deflater deflater = new Deflater(level);
                byte[] packed = deflate(deflater, () -> {});
                Inflater inflater = new Inflater();
                s.show("level " + level, () -> String.format("%02x%02x %s %s %d %d", packed[0], packed[1],
                        packed.length < DATA.length, inflate(inflater, packed), inflater.getAdler(), deflater.getAdler()));
            }
            s.show("raw", () -> inflate(new Inflater(true), deflate(new Deflater(6, true), () -> {})));
            Deflater changing = new Deflater();
            changing.setStrategy(Deflater.HUFFMAN_ONLY);
            s.show("level changed", () -> inflate(new Inflater(), deflate(changing, () -> changing.setLevel(0))));
            changing.reset();
            changing.setDictionary(DICTIONARY);
            changing.setLevel(9);
            s.show("dictionary", () -> inflate(new Inflater(), deflate(changing, () -> changing.setStrategy(Deflater.FILTERED))));
            changing.end();
            s.show("bad level", () -> new Deflater(10));
            s.run("unwanted dictionary", () -> new Inflater().setDictionary(DICTIONARY));

            byte[] packed = deflate(new Deflater(), () -> {});
            s.show("bad header", () -> inflate(new Inflater(), DATA));
            s.show("bad block", () -> inflate(new Inflater(true), new byte[] {7}));
            s.show("cut off", () -> Scratch.bytesOf(new InflaterInputStream(new ByteArrayInputStream(packed, 0, 99))));
            packed[packed.length - 1]++;
            s.show("bad checksum", () -> inflate(new Inflater(), packed));

            ByteArrayOutputStream flushed = new ByteArrayOutputStream();
            GZIPOutputStream gzip = new GZIPOutputStream(flushed, true);
            gzip.write(DICTIONARY);
            gzip.flush();
            s.show("flushed", () -> new GZIPInputStream(new ByteArrayInputStream(flushed.toByteArray())).read(new byte[9]));
        }
        ByteBuffer direct = ByteBuffer.allocateDirect(99).put(DATA, 0, 99);
        CRC32 crc = new CRC32();
        Adler32 adler = new Adler32();
        crc.update((ByteBuffer) direct.duplicate().position(9));
        adler.update((ByteBuffer) direct.duplicate().position(9));
        for (Checksum checksum : Arrays.asList(crc, adler)) {
            checksum.update(-3);
            checksum.update(DATA, 5, 70_000);
            System.out.println(checksum.getValue());
        }
    }
}
