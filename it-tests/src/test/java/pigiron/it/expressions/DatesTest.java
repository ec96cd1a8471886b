package pigiron.it.expressions;

import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static pigiron.it.harness.Script.script;

import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;
import org.joda.time.Duration;
import org.joda.time.format.DateTimeFormat;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import pigiron.it.harness.Everywhere;
import pigiron.it.random.Dice;

/** The native functions of datetimes, against Pig's own classes and its Joda-Time. */
@Everywhere
class DatesTest {
  private static final int ROWS = Integer.getInteger("it.dates", 500);
  private static final long HOUR = 3_600_000;

  /** They have gaps at midnight, of half an hour and of a whole day, on both sides of Greenwich. */
  private static final String[] ZONES = {
    "America/Sao_Paulo", "Europe/London", "Australia/Lord_Howe", "Pacific/Apia", "UTC", "-03:30"
  };

  private static final String[] PATTERNS = {
    "yyyy-MM-dd",
    "yyyyMMddHHmmssSSS",
    "d/M/y H:m:s.S",
    "yyMMdd kk",
    "MM/dd/yy hh:mm a",
    "YYYY-MM",
    "dd/MMM/yyyy:HH:mm:ss Z",
    "EEE, d MMMM yyyy K a ZZ",
    "yyyy-MM-dd'T'HH:mm:ss.SSSSSSZZ",
    "MMM d HH:mm",
    "HH 'o''clock' ss",
    "yyyy年M月d日 EEEE",
    "yyyyy dd h"
  };

  private final Dice dice = new Dice(Dice.FIRST_SEED);
  private final DateTimeZone defaultZone = DateTimeZone.getDefault();
  private final Locale defaultLocale = Locale.getDefault();

  /** A local task sets the zone for the whole JVM. */
  @AfterEach
  void restoreDefaults() {
    DateTimeZone.setDefault(defaultZone);
    Locale.setDefault(defaultLocale);
  }

  @Test
  void takesApartComparesAndAdds() {
    for (String id : new String[] {ZONES[0], ZONES[1], dice.pick(ZONES[2], ZONES[3])}) {
      DateTimeZone zone = DateTimeZone.forID(id);
      Supplier<String> row =
          () -> {
            DateTime first = time(zone);
            DateTime near =
                first.plusMonths(dice.between(-50, 50)).plusHours(dice.between(-30, 30));
            DateTime second = dice.pick(first, near, near, time(zone));
            // Half of the sums land where the first datetime is, which is often a transition.
            int days = dice.between(1, 40);
            boolean lands = dice.percent(50);
            long start = (lands ? first.minusDays(days) : first).getMillis();
            String iso =
                second.withZone(DateTimeZone.forOffsetHours(dice.between(-9, 9))).toString();
            return row(
                orNull(start),
                orNull(second.getMillis()),
                orNull(iso),
                orNull(lands ? "P" + days + "D" : period()),
                "",
                "");
          };
      calendarFunctions().inZone(id).areNativeOn(rows(row));
    }
  }

  private static Expressions calendarFunctions() {
    return new Expressions()
        .addEach("Year Month Day Hour Minute Second MilliSecond Week WeekYear", "Get#(ToDate(l))")
        .addEach("ToUnixTime ToMilliSeconds", "#(ToDate(l))")
        .addEach(
            "Years Months Weeks Days Hours Minutes Seconds MilliSeconds",
            "#Between(ToDate(l), ToDate(m))")
        .addEach("Years Months", "#Between(ToDate(l), ToDate(s))")
        .addEach("== != < <= > >=", "ToDate(l) # ToDate(s) ? 1 : 0")
        .addEach("l s", "ToString(AddDuration(ToDate(#), t), 'y-M-d H:m:s.SSS Z')")
        .addEach("l s", "ToMilliSeconds(SubtractDuration(ToDate(#), t))")
        .add("ToString(ToDate(l), 'xxxx xx ww e DDD YY kk KK hh a S SS SSSS E EEEE MMM MMMM ZZ')")
        .add("ToDate(s) > ToDate('1990-01-01T00:00Z') ? 1 : 0")
        .add("ToDate(s)", "ToString(ToDate(s))")
        .add("ToDate(ToString(ToDate(l), 'yyyy-MM-dd'), 'yyyy-MM-dd', 'UTC')");
  }

  @Test
  void parsesAndPrintsByPatterns() {
    DateTimeZone local = DateTimeZone.forID(ZONES[0]);
    Supplier<String> row =
        () -> {
          while (true) {
            DateTimeZone zone = DateTimeZone.forID(dice.pick(ZONES));
            String pattern = dice.pick(PATTERNS);
            String text = time(dice.pick(zone, local)).toString(pattern);
            if (parses(text, pattern, zone) && parses(text, pattern, local)) {
              return row("", "", orNull(text), pattern, zone.getID(), "");
            }
          }
        };
    new Expressions()
        .addEach("ToDate(s,t) ToDate(s,t,n)", "ToMilliSeconds(#)")
        .addEach("ToDate(s,t) ToDate(s,t,n)", "ToString(#, t)")
        .add("ToMilliSeconds(AddDuration(ToDate(s, t, n), 'P6M'))")
        .inZone(local.getID())
        .areNativeOn(rows(row));
  }

  @Test
  void leavesOddTextAndFarYearsToPig() {
    DateTimeZone zone = DateTimeZone.forID(ZONES[1]);
    Supplier<String> row =
        () -> {
          // The printed clock is that of UTC, so some of these are in London's gaps.
          DateTime time = time(zone).withZone(dice.pick(zone, DateTimeZone.UTC));
          StringBuilder text = new StringBuilder(time.toString());
          text.setLength(dice.pick(10, 13, 16, 19, 21, 23, text.length(), dice.between(1, 23)));
          if (dice.percent(50)) {
            int at = dice.below(text.length());
            text.replace(
                at,
                at + dice.below(2),
                dice.pick("", "0", "3", "6", "9", " ", "t", "Z", "+", "-", ":", ","));
          }
          long far = dice.bits() >> dice.between(10, 22);
          return row(
              "" + far,
              "" + time.getMillis(),
              "",
              "",
              "",
              text + dice.pick("", "", "", "Z", "+01", "-0230"));
        };
    new Expressions()
        .add(
            "(datetime) u",
            "ToDate(l)",
            "GetWeek(ToDate(l))",
            "MonthsBetween(ToDate(l), ToDate(m))")
        .add("AddDuration(ToDate(l), 'P1Y1D')", "AddDuration(ToDate(m), 'pT-1.5s')")
        .addEach("'YYYY.yy.x' 'G.z'", "ToString(ToDate(l), #)")
        .inZone(zone.getID())
        .compare(rows(row));
  }

  @Test
  void leavesOtherLanguagesToPig() {
    Locale.setDefault(Locale.FRANCE);
    new Expressions()
        .add("ToString(ToDate(l), 'E d MMM')", "SPRINTF('%.2f', d)")
        .compare(Rows.plain(5));
  }

  @Test
  void failsWhereStockThrows() {
    new Expressions()
        .add("ToDate(s, 'yyyy-MM-dd')")
        .failOn(row("", "", "2023-02-29", "", "", ""), "2023-02-29");
  }

  @Test
  void groupsInStocksPartsAndOrder() {
    DateTimeZone zone = DateTimeZone.forID(ZONES[0]);
    List<String> rows =
        rows(() ->
            orNull(
                    new DateTime(dice.between(1960, 1990), dice.between(1, 9), 5, 12, 0, zone)
                        .toString(
                            dice.pick("yyyy-MM-dd", "yyyy-MM-dd'T'HH'Z'", "yyyy-MM-dd'T01+05:30'")))
                + "\t1");
    for (String key : new String[] {"at", "(at, n)"}) {
      long left =
          script(
                  "SET pig.datetime.default.tz '" + zone + "';",
                  "a = LOAD '$in/a' USING PigStorage() AS (at:datetime, n:int);",
                  "b = FOREACH (GROUP a BY " + key + " PARALLEL 3) GENERATE group, COUNT(a);",
                  "STORE b INTO '$out' USING PigStorage();")
              .file("a", String.join("\n", rows) + "\n")
              .sameAsStock()
              .counter("JVM_VALUES");
      assertEquals(0, left, "Values left to the JVM");
    }
  }

  /** Mostly near a transition, a month's end or a leap day. */
  private DateTime time(DateTimeZone zone) {
    DateTime any =
        new DateTime(dice.between(1880, 2100), 1, 1, 12, 0, zone)
            .plus(Duration.millis(dice.between(0, 366 * 86_400) * 1001L));
    long transition = zone.nextTransition(any.getMillis());
    DateTime monthEnd =
        any.withMonthOfYear(dice.pick(1, 2, 2, 12, any.getMonthOfYear()))
            .dayOfMonth()
            .withMaximumValue();
    return dice.pick(
        any,
        monthEnd.plusDays(dice.between(-2, 1)),
        new DateTime(transition + dice.between(-5, 5) * HOUR / 2 - dice.below(2), zone));
  }

  private String period() {
    String date = amount("Y") + amount("M") + amount("W") + dice.between(-40, 40) + "D";
    String seconds = dice.pick("0", "-7", "1.5", "100000.025") + "S";
    String time = "T" + amount("H") + amount("M") + seconds;
    return "P" + dice.pick(date, time, date + time, dice.between(-14, 14) + dice.pick("Y", "M"));
  }

  private String amount(String unit) {
    return dice.percent(50) ? "" : dice.between(-25, 25) + unit;
  }

  private static boolean parses(String text, String pattern, DateTimeZone zone) {
    try {
      return DateTimeFormat.forPattern(pattern).withZone(zone).parseDateTime(text).getYear() > 0;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  private String orNull(Object value) {
    return dice.percent(4) ? "" : value.toString();
  }

  /** These columns of {@link Rows#SCHEMA}. */
  private static String row(String l, String m, String s, String t, String n, String u) {
    return String.join(";", ";", l, m, ";;;;;", s, t, n, u, "");
  }

  private static List<String> rows(Supplier<String> row) {
    return Stream.generate(row).limit(ROWS).collect(toList());
  }
}
