package pigiron.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import pigiron.io.FileSource;

/** What Java needs to know of a storage's arguments, which only Rust parses. */
public final class ParsedDialect {
  /** How files may be split, for {@link FileSource#isSplittable}. */
  public final int splitting;

  /** The first byte of the field delimiter. */
  public final byte delimiter;

  /** The options that are stock's. */
  public final String stockOptions;

  private final byte[] json;

  /** Throws, with the list of valid options, if the dialect is not valid. */
  public ParsedDialect(String json) throws IOException {
    Native.start();
    this.json = json.getBytes(UTF_8);
    byte[] parsed = Native.parseDialect(this.json);
    splitting = parsed[0];
    delimiter = parsed[1];
    stockOptions = new String(parsed, 2, parsed.length - 2, UTF_8);
  }

  /** What a stored file starts with, given a JSON list of the columns' names. */
  public byte[] header(String names) throws IOException {
    return Native.header(json, names.getBytes(UTF_8));
  }
}
