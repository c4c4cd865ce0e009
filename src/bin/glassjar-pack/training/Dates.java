import java.text.*;
import java.time.*;
import java.time.format.*;
import java.time.temporal.*;
import java.util.*;

// Reads: tzdb.dat currency.data calendars.properties
/** Dates, times and formatted text. */
public class Dates {
    public static void main(String[] args) throws ParseException {
        ZonedDateTime now = ZonedDateTime.now(ZoneId.of("Europe/Paris"));
        LocalDate day = LocalDate.parse("2020-02-29").with(TemporalAdjusters.lastDayOfMonth());
        System.out.println(Arrays.asList(now, now.toOffsetDateTime(), Instant.now(), LocalDateTime.now(), YearMonth.from(day),
                Period.between(day, LocalDate.now()), Duration.ofSeconds(90), ChronoUnit.DAYS.between(day, day), day.getDayOfWeek(),
                now.format(DateTimeFormatter.ofPattern("EEE d MMM yyyy HH:mm:ss.SSS z")), new Date(), Calendar.getInstance().getTime()));
        DateFormat dates = new SimpleDateFormat("yyyy-MM-dd HH:mm:ss EEE");
        System.out.println(dates.parse(dates.format(new Date())) + String.format(" %tF %.1f", day, 1.5));
        System.out.println(new DecimalFormat("#,##0.00").format(1234.5) + NumberFormat.getCurrencyInstance().format(2)
                + NumberFormat.getPercentInstance().format(0.5) + MessageFormat.format("{0} of {1,number}", "one", 2));
    }
}
