package pigiron.bridge;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;

/**
 * Writes one gzip member, which Rust deflates a piece at a time. No native state outlives a call,
 * so a task that fails without closing its output leaks nothing.
 */
public final class GzipStream extends OutputStream {
  /** A piece cannot refer to the text before it, which at this size hardly lengthens the file. */
  private static final int PIECE = 512 << 10;

  private static final byte[] HEADER = {0x1F, (byte) 0x8B, 8, 0, 0, 0, 0, 0, 0, 0};
  private static final byte[] EMPTY_FINAL_BLOCK = {3, 0};

  private final OutputStream out;
  private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
  private final CRC32 checksum = new CRC32();
  private long length;
  private boolean isClosed;

  /** Writes nothing yet, because Tez opens an output on a thread that soon ends. */
  public GzipStream(OutputStream out) throws IOException {
    Native.start();
    this.out = out;
  }

  @Override
  public void write(int b) throws IOException {
    pending.write(b);
    deflateIfFull();
  }

  @Override
  public void write(byte[] bytes, int offset, int count) throws IOException {
    pending.write(bytes, offset, count);
    deflateIfFull();
  }

  private void deflateIfFull() throws IOException {
    if (pending.size() >= PIECE) {
      deflatePending();
    }
  }

  private void deflatePending() throws IOException {
    byte[] text = pending.toByteArray();
    pending.reset();
    if (length == 0) {
      out.write(HEADER);
    }
    checksum.update(text, 0, text.length);
    length += text.length;
    out.write(Native.deflate(text));
  }

  @Override
  public void close() throws IOException {
    if (isClosed) {
      return;
    }
    isClosed = true;
    try (OutputStream file = out) {
      deflatePending();
      ByteBuffer end = ByteBuffer.allocate(10).order(ByteOrder.LITTLE_ENDIAN);
      file.write(
          end.put(EMPTY_FINAL_BLOCK)
              .putInt((int) checksum.getValue())
              .putInt((int) length)
              .array());
    }
  }
}
