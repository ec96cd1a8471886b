package pigiron.io;

import org.apache.hadoop.io.compress.CompressionCodec;

/** Which of Hadoop's codecs {@code rust/compression} stands in for. */
final class NativeFormats {
  private NativeFormats() {}

  /** The name of the codec's format in Rust; empty for any other class, even a subclass. */
  static String of(CompressionCodec codec) {
    switch (codec.getClass().getName()) {
      case "org.apache.hadoop.io.compress.GzipCodec":
      case "org.apache.hadoop.io.compress.DefaultCodec":
      case "org.apache.hadoop.io.compress.DeflateCodec":
        return "deflate";
      case "org.apache.hadoop.io.compress.BZip2Codec":
        return "bzip2";
      case "org.apache.hadoop.io.compress.ZStandardCodec":
        return "zstd";
      case "org.apache.hadoop.io.compress.Lz4Codec":
        return "lz4";
      case "org.apache.hadoop.io.compress.SnappyCodec":
        return "snappy";
      default:
        return "";
    }
  }
}
