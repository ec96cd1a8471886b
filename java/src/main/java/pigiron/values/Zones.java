package pigiron.values;

import org.joda.time.DateTimeZone;

/** Joda-Time's zones as the engine knows them. */
public final class Zones {
  /** The start of 2200. Daylight saving has no last transition, so later ones are not listed. */
  private static final long HORIZON = 7_258_118_400_000L;

  /** Some time before the year 0. */
  private static final long BEGINNING = -70_000_000_000_000L;

  private Zones() {}

  /** The zone's name, and then each of its offsets with the instant up to which that is sure. */
  static String describe(DateTimeZone zone) {
    StringBuilder text = new StringBuilder(name(zone));
    for (long start = BEGINNING; start < HORIZON; ) {
      int offset = zone.getOffset(start);
      long next = zone.nextTransition(start);
      if (next > start && zone.getOffset(next - 1) != offset) {
        // The zone's rules contradict each other from here on.
        return text.append(' ').append(offset).append(' ').append(start).toString();
      }
      start = next > start ? next : Long.MAX_VALUE;
      text.append(' ').append(offset).append(' ').append(start);
    }
    return text.toString();
  }

  /** Empty for a zone that is only an offset. */
  static String name(DateTimeZone zone) {
    String id = zone.getID();
    return id.equals("UTC") || id.startsWith("+") || id.startsWith("-") ? "" : id;
  }

  static DateTimeZone of(int offset, String name) {
    return name.isEmpty() ? DateTimeZone.forOffsetMillis(offset) : DateTimeZone.forID(name);
  }
}
