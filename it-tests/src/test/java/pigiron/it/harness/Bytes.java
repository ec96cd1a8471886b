package pigiron.it.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodecFactory;

/** Contents for input files. */
public final class Bytes {
  private Bytes() {}

  /** One byte for each character, so that {@code "\376"} is the byte FE. */
  public static byte[] raw(String characters) {
    return characters.getBytes(ISO_8859_1);
  }

  /** UTF-8 text under Hadoop's codec for a file extension, such as {@code .gz} or {@code .bz2}. */
  public static byte[] compressed(String extension, String text) {
    CompressionCodecFactory codecs = new CompressionCodecFactory(new Configuration());
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = codecs.getCodec(new Path("f" + extension)).createOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
