// A step in each of the headless parts of the JDK that programs commonly reach.
import java.beans.*;
import java.io.*;
import java.math.BigInteger;
import java.net.*;
import java.nio.charset.Charset;
import java.security.*;
import java.text.*;
import java.time.*;
import java.time.format.*;
import java.util.*;
import javax.crypto.*;
import javax.crypto.spec.*;
import javax.xml.transform.*;
import javax.xml.transform.stream.*;

public class Main {
    public static class Bean {
        private int size;
        public int getSize() { return size; }
        public void setSize(int size) { this.size = size; }
    }

    static String hex(byte[] bytes) { return new BigInteger(1, bytes).toString(16); }

    public static void main(String[] args) {
        Try.text("beans", () -> {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            Bean bean = new Bean();
            Introspector.getBeanInfo(Bean.class, Object.class).getPropertyDescriptors()[0].getWriteMethod().invoke(bean, 3);
            try (XMLEncoder out = new XMLEncoder(bytes)) { out.writeObject(bean); }
            return ((Bean) new XMLDecoder(new ByteArrayInputStream(bytes.toByteArray())).readObject()).getSize();
        });
        Try.text("xslt", () -> {
            StringWriter out = new StringWriter();
            String style = "<x:stylesheet version='1.0' xmlns:x='http://www.w3.org/1999/XSL/Transform'><x:output method='text'/>"
                + "<x:template match='/'><x:value-of select='sum(//n)'/></x:template></x:stylesheet>";
            TransformerFactory.newInstance().newTransformer(new StreamSource(new StringReader(style)))
                .transform(new StreamSource(new StringReader("<a><n>1</n><n>2.5</n></a>")), new StreamResult(out));
            return out;
        });
        Try.text("aes", () -> {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            byte[] key = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256").generateSecret(new PBEKeySpec("pw".toCharArray(), new byte[8], 20, 128)).getEncoded();
            cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, new byte[12]));
            return hex(cipher.doFinal("secret".getBytes()));
        });
        Try.text("rsa", () -> {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(512);
            KeyPair keys = generator.generateKeyPair();
            Signature signature = Signature.getInstance("SHA256withRSA");
            signature.initSign(keys.getPrivate());
            byte[] signed = signature.sign();
            signature.initVerify(keys.getPublic());
            return signature.verify(signed);
        });
        Try.text("uuid", () -> UUID.randomUUID().version() + " " + new SecureRandom().generateSeed(4).length + " " + UUID.nameUUIDFromBytes(new byte[1]));
        Try.text("charsets", () -> hex("中文日本".getBytes("GB18030")) + " " + hex("日本".getBytes("Shift_JIS")) + " " + hex("abc".getBytes("IBM037")) + " " + Charset.availableCharsets().size());
        Try.text("collation", () -> { List<String> words = Arrays.asList("zebra", "Äpfel", "apple"); words.sort(Collator.getInstance(Locale.GERMAN)); return words; });
        Try.text("breaks", () -> { BreakIterator words = BreakIterator.getWordInstance(); words.setText("Hello, wide world"); return words.following(8); });
        Try.text("names", () -> Character.getName(0x1F600) + " " + IDN.toASCII("bücher.example") + " " + new Bidi("abc אבג", 0).getRunCount());
        Try.text("locales", () -> NumberFormat.getCurrencyInstance(Locale.JAPAN).format(1234) + " " + Currency.getInstance("EUR").getDisplayName(Locale.CHINA) + " "
            + java.time.chrono.JapaneseDate.from(LocalDate.of(2020, 1, 2)) + " " + java.time.chrono.HijrahDate.from(LocalDate.of(2020, 1, 2)) + " "
            + DateTimeFormatter.ofLocalizedDate(FormatStyle.FULL).withLocale(Locale.ITALY).format(LocalDate.of(2020, 1, 2)));
        Try.text("sql", () -> java.sql.DriverManager.getConnection("jdbc:none:" + java.sql.Timestamp.valueOf("2020-01-02 03:04:05.6")));
        Try.kind("naming", () -> new javax.naming.InitialContext().lookup("x"));
        Try.text("geometry", () -> new java.awt.Rectangle(1, 2, 3, 4).union(new java.awt.Rectangle(5, 5)) + " " + java.awt.Color.ORANGE.darker());
        Try.text("image", () -> {
            java.awt.image.BufferedImage image = new java.awt.image.BufferedImage(2, 2, java.awt.image.BufferedImage.TYPE_INT_RGB);
            image.setRGB(1, 1, 0x123456);
            ByteArrayOutputStream png = new ByteArrayOutputStream();
            javax.imageio.ImageIO.write(image, "png", png);
            return Integer.toHexString(javax.imageio.ImageIO.read(new ByteArrayInputStream(png.toByteArray())).getRGB(1, 1));
        });
        Try.text("table model", () -> new javax.swing.table.DefaultTableModel(2, 30).getColumnName(27));
        Try.text("script", () -> { javax.script.ScriptEngine engine = new javax.script.ScriptEngineManager().getEngineByName("js"); return engine == null ? null : engine.eval("[1, 2, 3].map(function (n) { return n * n; }).join()"); });
        Try.text("pipes", () -> {
            PipedWriter writer = new PipedWriter();
            BufferedReader reader = new BufferedReader(new PipedReader(writer));
            new Thread(() -> { try (PrintWriter out = new PrintWriter(writer)) { out.println("through"); } }).start();
            return reader.readLine();
        });
        Try.text("addresses", () -> InetAddress.getByName("127.0.0.1") + " " + new URL("http://example.com/a/../b?c").toURI().normalize());
        Try.text("library", () -> { try { System.loadLibrary("absent"); return null; } catch (UnsatisfiedLinkError e) { return e.getMessage().split(":")[0]; } });
    }
}
