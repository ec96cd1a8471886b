package pigiron.values;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Reads the engine's row format; see {@code rust/engine/src/wire}. */
public final class RowReader {
  static final int HEADER = 12;

  public final byte[] bytes;
  public final int rows;
  private final ByteBuffer numbers;
  private int at = HEADER;

  public RowReader(byte[] bytes) {
    this.bytes = bytes;
    numbers = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    rows = numbers.getInt(8);
  }

  /** Whether the next number is there to be read, and not null. */
  public boolean hasNumber() {
    return bytes[at++] != 0;
  }

  public long number() {
    return numbers.getLong(skip(8));
  }

  /** The length of the next text, or -1 for a null. */
  public int length() {
    return numbers.getInt(skip(4));
  }

  /** Reads the datum that the next text is. */
  @Nullable Object datum(int length) throws IOException {
    numbers.position(skip(length));
    return Datums.read(numbers);
  }

  /** Passes over some bytes, and returns where they start. */
  public int skip(int length) {
    at += length;
    return at - length;
  }
}
