package pigiron.values;

import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.pig.builtin.ToDate3ARGS;
import org.apache.pig.data.DataByteArray;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;
import org.joda.time.format.DateTimeFormat;
import org.joda.time.format.DateTimeFormatter;

/** What this JVM's zone data, locale and Pig decide, for the kernels in {@code rust/functions}. */
public final class Conventions {
  private static final String ENGLISH_WORDS =
      "Jan January Sat Saturday AM,Feb February Tue Tuesday AM,Mar March Wed Wednesday AM,"
          + "Apr April Sat Saturday AM,May May Mon Monday AM,Jun June Thu Thursday PM,"
          + "Jul July Sat Saturday PM,Aug August Tue Tuesday PM,Sep September Fri Friday PM,"
          + "Oct October Sun Sunday PM,Nov November Wed Wednesday PM,Dec December Fri Friday PM";

  /** A key starts with a byte that says whether it is null, and then has the instant. */
  private static final int END_OF_INSTANT = 1 + Long.BYTES;

  private Conventions() {}

  /** Empty if there is no answer, as for a zone that Joda-Time does not know. */
  public static String answer(String question, String argument) throws IOException {
    try {
      switch (question) {
        case "defaultZone":
          return Zones.describe(DateTimeZone.getDefault());
        case "zone":
          return Zones.describe(DateTimeZone.forID(argument));
        case "zoneOfToDate":
          // Pig 0.17 takes only the offset that the zone has today.
          Tuple call =
              TupleFactory.getInstance().newTuple(Arrays.asList("2001 12", "yyyy HH", argument));
          return Zones.describe(new ToDate3ARGS().exec(call).getZone());
        case "chronologyHash":
          return Integer.toString(epochIn(argument).getChronology().hashCode());
        case "endOfKey":
          Tuple key = TupleFactory.getInstance().newTuple(epochIn(argument));
          byte[] bytes = ((DataByteArray) ArgumentAdapter.SERIALISED_KEY.apply(key).get(0)).get();
          return IntStream.range(END_OF_INSTANT, bytes.length)
              .mapToObj(i -> Byte.toString(bytes[i]))
              .collect(Collectors.joining(" "));
        case "firstShortYear":
          DateTimeFormatter year = DateTimeFormat.forPattern("yy").withZoneUTC();
          return Integer.toString(
              IntStream.range(100, 200)
                  .map(i -> year.parseDateTime(Integer.toString(i).substring(1)).getYear())
                  .min()
                  .getAsInt());
        case "hasEnglishDates":
          return Boolean.toString(
              Locale.getDefault().getLanguage().equals("en") && words().equals(ENGLISH_WORDS));
        case "hasEnglishNumbers":
          return Boolean.toString(
              String.format("%,.1f %,d", -1234567.5, -1234567).equals("-1,234,567.5 -1,234,567"));
        default:
          throw new IOException("the engine asked an unknown question: " + question);
      }
    } catch (IllegalArgumentException e) {
      // Pig's own function then gets the rows, and reports the fault in its own way.
      return "";
    }
  }

  /** The zone is given as its offset, a space and its name. */
  private static DateTime epochIn(String zone) {
    String[] parts = zone.split(" ", 2);
    return new DateTime(0, Zones.of(Integer.parseInt(parts[0]), parts[1]));
  }

  /** The first days of the months of 2000 fall on all seven days of the week. */
  private static String words() {
    return IntStream.rangeClosed(1, 12)
        .mapToObj(month ->
            new DateTime(2000, month, 1, 6 + month, 0, DateTimeZone.UTC)
                .toString("MMM MMMM E EEEE a"))
        .collect(Collectors.joining(","));
  }
}
