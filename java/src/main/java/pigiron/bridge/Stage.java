package pigiron.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.util.EnumSet;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import pigiron.settings.Count;

/**
 * A running native stage. Offer it one piece of input, then poll until it returns null. It owns its
 * handle: closing twice is harmless, and any use afterwards throws.
 */
public final class Stage implements Closeable {
  private static final Count[] COUNTS =
      EnumSet.range(Count.ROWS_READ, Count.BYTES_SAMPLED).toArray(new Count[0]);

  private final long handle;
  private final int[] rows = new int[1];
  private long[] drained = new long[COUNTS.length];

  /** Both the plan and the settings are JSON. */
  public Stage(String plan, String settings, Host host) throws IOException {
    Native.start();
    handle = Native.open(plan.getBytes(UTF_8), settings.getBytes(UTF_8), host);
  }

  /** Starts a stage that has no join, and so needs neither memory nor a place to spill. */
  public static Stage withoutJoins(String plan, Host host) throws IOException {
    return new Stage(plan, "{}", host);
  }

  /** Loads the library, or throws the system's reason why it cannot be. */
  public static void checkAvailable() throws IOException {
    Native.start();
  }

  public void offerSplit(int file, long start, long end) throws IOException {
    Native.offerSplit(handle, file, start, end);
  }

  public void offerBlock(byte[] block) throws IOException {
    Native.offerBlock(handle, block);
  }

  public void offerEnd() throws IOException {
    Native.offerEnd(handle);
  }

  /** The next piece of output, or null if more input is needed. */
  public byte @Nullable [] poll() throws IOException {
    return Native.poll(handle, rows);
  }

  /** The number of rows in the last piece of output. */
  public int rows() {
    return rows[0];
  }

  /** Instead of offering and polling: the rows that the plan's join gives for one row of keys. */
  public byte[] find(byte[] arguments) throws IOException {
    return Native.find(handle, arguments);
  }

  /** Checks the order of all that {@link #find} may search. */
  public void verify() throws IOException {
    Native.verify(handle);
  }

  /** Passes on each count that has grown since the last call, with its growth. */
  public void drainCounts(BiConsumer<Count, Long> counter) throws IOException {
    long[] totals = Native.counts(handle);
    for (int i = 0; i < COUNTS.length; i++) {
      if (totals[i] > drained[i]) {
        counter.accept(COUNTS[i], totals[i] - drained[i]);
      }
    }
    drained = totals;
  }

  /** The records read from a LOAD until the counts were last drained. */
  public long rowsRead(int load) {
    return COUNTS.length + load < drained.length ? drained[COUNTS.length + load] : 0;
  }

  @Override
  public void close() throws IOException {
    Native.close(handle);
  }
}
