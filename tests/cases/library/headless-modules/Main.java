// Preferences, beans, SQL types, charsets, locales, time zones and file logging.
import java.beans.*;
import java.io.*;
import java.nio.charset.Charset;
import java.sql.*;
import java.text.*;
import java.time.*;
import java.time.chrono.*;
import java.time.format.*;
import java.util.*;
import java.util.logging.*;
import java.util.prefs.Preferences;

public class Main {
    public static class Bean {
        private int size;

        public int getSize() { return size; }

        public void setSize(int size) { this.size = size; }
    }

    public static void main(String[] args) throws Exception {
        try (Scratch s = new Scratch()) {
            System.setProperty("java.util.prefs.userRoot", s.root.toString());
            Preferences node = Preferences.userRoot().node("a/b");
            node.putInt("count", 3);
            node.sync();
            s.show("preferences", () -> node.getInt("count", 0) + " " + s.read(".java/.userPrefs/a/b/prefs.xml").contains("count"));

            Handler handler = new FileHandler(s.path("log.txt").toString());
            handler.publish(new LogRecord(Level.INFO, "logged"));
            s.show("log", () -> s.read("log.txt").contains("<message>logged</message>") + " " + s.file("log.txt.lck").exists());
            handler.close();
            s.show("no driver", () -> DriverManager.getConnection("jdbc:none:"));
        }
        for (PropertyDescriptor property : Introspector.getBeanInfo(Bean.class).getPropertyDescriptors()) System.out.println(property.getName());
        Bean bean = new Bean();
        bean.setSize(7);
        ByteArrayOutputStream xml = new ByteArrayOutputStream();
        try (XMLEncoder encoder = new XMLEncoder(xml)) {
            encoder.writeObject(bean);
        }
        System.out.println(((Bean) new XMLDecoder(new ByteArrayInputStream(xml.toByteArray())).readObject()).getSize());
        System.out.println(Timestamp.valueOf("2020-02-29 10:00:00.5").toInstant() + " " + java.sql.Date.valueOf("2021-3-4"));

        for (String name : "GBK GB18030 Big5 Shift_JIS EUC-KR ISO-2022-JP UTF-32 windows-1252 IBM037".split(" ")) {
            System.out.println(name + " " + Arrays.toString("a中é".getBytes(name)));
        }
        System.out.println(Charset.availableCharsets().size());
        for (Locale locale : Arrays.asList(Locale.CHINA, Locale.GERMANY, Locale.JAPAN, Locale.forLanguageTag("pt-BR"))) {
            System.out.println(NumberFormat.getCurrencyInstance(locale).format(1234.5) + " " + Locale.FRANCE.getDisplayName(locale) + " "
                    + LocalDate.of(2020, 2, 29).format(DateTimeFormatter.ofLocalizedDate(FormatStyle.FULL).withLocale(locale)));
        }
        System.out.println(Instant.EPOCH.atZone(ZoneId.of("Asia/Shanghai")) + " " + TimeZone.getTimeZone("Europe/Paris").getDisplayName());
        System.out.println(JapaneseDate.of(2020, 1, 1) + " " + HijrahDate.from(LocalDate.of(2020, 1, 1)));
        BreakIterator words = BreakIterator.getWordInstance();
        words.setText("two words");
        System.out.println(words.next() + " " + Collator.getInstance().compare("é", "F") + " " + Character.getName(0x263A) + " "
                + Normalizer.normalize("é", Normalizer.Form.NFD).length() + " " + java.net.IDN.toASCII("bücher.example"));
    }
}
