package pigiron.settings;

/**
 * Something that a stage counts. {@code rust/engine/src/counters.rs} lists those that Rust counts.
 */
public final class Count {
  /** The counter group. */
  public static final String GROUP = "pigiron";

  public static final Count HDFS_NATIVE_BYTES = new Count("counter:HDFS_NATIVE_BYTES");
  public static final Count HDFS_STREAM_BYTES = new Count("counter:HDFS_STREAM_BYTES");

  private final String kind;
  private final String name;

  /** From its kind, a colon and its name. */
  public Count(String kindAndName) {
    int colon = kindAndName.indexOf(':');
    kind = kindAndName.substring(0, colon);
    name = kindAndName.substring(colon + 1);
  }

  public String name() {
    return name;
  }

  /** Whether this is a counter of our group. */
  public boolean isOurs() {
    return kind.equals("counter");
  }

  /**
   * Whether this is no count but a bad record: its name is its file, a line feed and its
   * description, and its number is its offset.
   */
  public boolean isExample() {
    return kind.equals("example");
  }

  /** Whether this is the {@code PigWarning} of the same name. */
  public boolean isWarning() {
    return kind.equals("warning");
  }

  /**
   * Whether this counts records, under the number of a side's LOAD or the name {@code streamed}.
   */
  public boolean isRows() {
    return kind.equals("rows");
  }
}
