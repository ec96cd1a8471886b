package pigiron.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import pigiron.settings.Count;

/**
 * A running native stage. Offer it one piece of input, then poll until it returns null. It owns its
 * handle: closing twice is harmless, and any use afterwards throws.
 */
public final class Stage implements Closeable {
  /** A piece of a stage's output: text, rows or a block. */
  public static final class Output {
    public byte[] bytes = new byte[0];

    /** The number of rows that end in it. */
    public int rows;

    /** For a shuffle, the hash that takes it to its reducer. */
    public int reducer;

    /** For a block, bytes that sort as the blocks are to arrive. */
    public byte[] order = new byte[0];

    /** Rust calls this. */
    void describe(int rows, int reducer, byte[] order) {
      this.rows = rows;
      this.reducer = reducer;
      this.order = order;
    }
  }

  private final long handle;

  /** Both the plan and the settings are JSON. */
  public Stage(String plan, String settings, Host host) throws IOException {
    Native.start();
    handle = Native.open(plan.getBytes(UTF_8), settings.getBytes(UTF_8), host);
  }

  /** Starts a stage that holds no rows, and so needs neither memory nor a place to spill. */
  public static Stage withoutMemory(String plan, Host host) throws IOException {
    return new Stage(plan, "{}", host);
  }

  public void offerSplit(int file, long start, long end, String path) throws IOException {
    Native.offerSplit(handle, file, start, end, path.getBytes(UTF_8));
  }

  /** Offers rows from Pig, or a block from a shuffle or a broadcast. */
  public void offerBlock(byte[] block) throws IOException {
    Native.offerBlock(handle, block);
  }

  /** Offers a block from a SPLIT or a UNION, with the order that its sender gave it. */
  public void offerForwarded(byte[] block, byte[] order) throws IOException {
    Native.offerForwarded(handle, block, order);
  }

  public void offerEnd() throws IOException {
    Native.offerEnd(handle);
  }

  /** The next piece of output, or null if more input is needed. */
  public @Nullable Output poll() throws IOException {
    return pollInto(null);
  }

  /** The same, but the piece is put at the start of {@code spare} if it fits there. */
  public @Nullable Output pollInto(byte @Nullable [] spare) throws IOException {
    Output output = new Output();
    byte[] bytes = Native.poll(handle, output, spare);
    if (bytes == null) {
      return null;
    }
    output.bytes = bytes;
    return output;
  }

  /** Instead of offering and polling: the bags that the plan's join gives for some rows of keys. */
  public byte[] find(byte[] arguments) throws IOException {
    return Native.find(handle, arguments);
  }

  /** Checks the order of all that {@link #find} may search. */
  public void verify() throws IOException {
    Native.verify(handle);
  }

  /** Passes on each count that has grown since the last call, with its growth. */
  public void drainCounts(BiConsumer<Count, Long> counter) throws IOException {
    Native.forEachEntry(
        Native.counts(handle), (name, more) -> counter.accept(new Count(name), Long.valueOf(more)));
  }

  @Override
  public void close() throws IOException {
    Native.close(handle);
  }
}
