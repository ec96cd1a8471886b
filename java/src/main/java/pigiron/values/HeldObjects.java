package pigiron.values;

import java.io.IOException;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Values that Pig cannot serialise, such as a list that a JSON parser put into a map. Pig passes
 * those from one expression to the next as they are. Here they stay in the JVM, and the engine
 * carries a ticket. Only the latest are kept, which are many more than a stage has in flight.
 */
final class HeldObjects {
  private static final int MOST_HELD = 1 << 15;
  private static final ThreadLocal<HeldObjects> OWN = ThreadLocal.withInitial(HeldObjects::new);

  private final @Nullable Object[] ring = new Object[MOST_HELD];

  /** Tickets start anywhere, so that one from another task is not taken for one of this task's. */
  private final long first = ThreadLocalRandom.current().nextLong(1L << 62);

  private long next = first;

  private HeldObjects() {}

  static long hold(Object value) {
    HeldObjects own = OWN.get();
    own.ring[(int) (own.next % MOST_HELD)] = value;
    return own.next++;
  }

  static @Nullable Object find(long ticket) throws IOException {
    HeldObjects own = OWN.get();
    if (ticket >= own.next || ticket < Math.max(own.first, own.next - MOST_HELD)) {
      throw new IOException(
          "a UDF or loader gave an object that is none of Pig's types, which cannot be shuffled or spilled."
              + " Cast the value, or take what you need from it, before the JOIN, GROUP or ORDER");
    }
    return own.ring[(int) (ticket % MOST_HELD)];
  }
}
