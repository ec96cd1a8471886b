package pigiron.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import pigiron.io.FileSource;

/** What Java needs to know of a storage's arguments, which only Rust parses. */
public final class ParsedDialect {
  /** How files may be split, for {@link FileSource#isSplittable}. */
  public final int splitting;

  /** The first byte of the field delimiter. */
  public final byte delimiter;

  /** Whether a file's header is read and checked, rather than absent or only skipped. */
  public final boolean readsHeader;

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
    readsHeader = parsed[2] != 0;
    stockOptions = new String(parsed, 3, parsed.length - 3, UTF_8);
  }

  /** The names in a file's header, in the form in which they are compared. This closes the file. */
  public List<String> readHeader(FileSource file) throws IOException {
    List<String> names = new ArrayList<>();
    Native.forEachEntry(Native.readHeader(json, file), (number, name) -> names.add(name));
    return names;
  }

  /** What a stored file starts with, given a JSON list of the columns' names. */
  public byte[] header(String names) throws IOException {
    return Native.header(json, names.getBytes(UTF_8));
  }
}
