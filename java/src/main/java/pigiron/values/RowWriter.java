package pigiron.values;

import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Writes the engine's row format. As a stream, it takes the bytes of the text that has been
 * started.
 */
public final class RowWriter extends OutputStream {
  private static final int FULL_BYTES = 128 << 10;
  private static final int FULL_ROWS = 4096;

  private ByteBuffer buffer = ByteBuffer.allocate(256).order(ByteOrder.LITTLE_ENDIAN);
  private int rows;

  public RowWriter() {
    buffer.putInt(-1).putInt(0).putInt(0);
  }

  public void nullNumber() {
    write(0);
  }

  public void number(long number) {
    room(9).put((byte) 1).putLong(number);
  }

  public void nullText() {
    room(4).putInt(-1);
  }

  /** Starts a text, and returns what {@link #endText} needs. */
  public int startText() {
    return room(4).putInt(0).position();
  }

  public void endText(int start) {
    buffer.putInt(start - 4, buffer.position() - start);
  }

  public void endRow() {
    buffer.putInt(8, ++rows);
  }

  public int size() {
    return buffer.position();
  }

  public boolean isEmpty() {
    return rows == 0;
  }

  /** Whether there is enough for a batch. */
  public boolean isFull() {
    return rows >= FULL_ROWS || buffer.position() >= FULL_BYTES;
  }

  /** Takes back all that was written from {@code start} on. */
  byte[] cut(int start) {
    byte[] bytes = Arrays.copyOfRange(buffer.array(), start, buffer.position());
    buffer.position(start);
    return bytes;
  }

  /** Returns the rows, and starts again. */
  public byte[] drain() {
    byte[] bytes = Arrays.copyOf(buffer.array(), buffer.position());
    rows = 0;
    buffer.putInt(8, 0).position(RowReader.HEADER);
    return bytes;
  }

  @Override
  public void write(int b) {
    room(1).put((byte) b);
  }

  @Override
  public void write(byte[] bytes, int start, int length) {
    room(length).put(bytes, start, length);
  }

  ByteBuffer room(int more) {
    if (buffer.remaining() < more) {
      int capacity = Math.max(Math.addExact(buffer.position(), more), buffer.capacity() * 2);
      buffer =
          ByteBuffer.allocate(capacity)
              .order(ByteOrder.LITTLE_ENDIAN)
              .put(buffer.array(), 0, buffer.position());
    }
    return buffer;
  }
}
