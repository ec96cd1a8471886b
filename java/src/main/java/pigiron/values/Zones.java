package pigiron.values;

import org.joda.time.DateTimeZone;

/** Joda-Time's zones as the engine knows them. */
public final class Zones {
  private Zones() {}

  /** Empty for a zone that is only an offset. */
  static String name(DateTimeZone zone) {
    String id = zone.getID();
    return id.equals("UTC") || id.startsWith("+") || id.startsWith("-") ? "" : id;
  }

  static DateTimeZone of(int offset, String name) {
    return name.isEmpty() ? DateTimeZone.forOffsetMillis(offset) : DateTimeZone.forID(name);
  }
}
