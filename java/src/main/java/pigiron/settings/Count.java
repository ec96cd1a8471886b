package pigiron.settings;

/** What a stage counts: first what Java counts for it, then from ROWS_READ the engine's list. */
public enum Count {
  HDFS_NATIVE_BYTES,
  HDFS_STREAM_BYTES,
  ROWS_READ,
  ROWS_WRITTEN,
  ROWS_JOINED,
  ROWS_SHUFFLED,
  ROWS_PROBED,
  ROWS_BUNDLED,
  SHORT_ROWS,
  LONG_ROWS,
  BAD_VALUES,
  JVM_VALUES,
  SPILLED_BYTES,
  PEAK_NATIVE_BYTES,
  FIELD_DISCARDED_TYPE_CONVERSION_FAILED,
  TOO_LARGE_FOR_INT,
  ACCESSING_NON_EXISTENT_FIELD,
  DIVIDE_BY_ZERO,
  BYTES_SAMPLED;

  /** The counter group. */
  public static final String GROUP = "pigiron";

  /** Whether this is a counter of our group. */
  public boolean isOurs() {
    return compareTo(PEAK_NATIVE_BYTES) <= 0;
  }

  /** Whether this is the {@code PigWarning} of the same name. */
  public boolean isWarning() {
    return !isOurs() && this != BYTES_SAMPLED;
  }
}
