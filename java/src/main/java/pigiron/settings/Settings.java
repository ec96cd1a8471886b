package pigiron.settings;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.StringUtils.TraditionalBinaryPrefix;

/** The settings that users may give. */
public final class Settings {
  private static final String PREFIX = "pigiron.";
  private static final String ENABLED = "pigiron.enabled";
  private static final String STRICT = "pigiron.strict";
  private static final String MEMORY = "pigiron.memory";
  private static final String BROADCAST = "pigiron.broadcast";
  private static final String LAYOUT = "pigiron.layout";
  private static final String LARGEST_RECORD = "pigiron.record.max";
  private static final String NATIVE_HDFS = "pigiron.hdfs.native";
  private static final String DELIMITER = "pigiron.record.delimiter.base64";
  private static final List<String> NAMES =
      Arrays.asList(
          ENABLED,
          STRICT,
          MEMORY,
          BROADCAST,
          LAYOUT,
          LARGEST_RECORD,
          NATIVE_HDFS,
          DELIMITER,
          "pigiron.overwrite.restore",
          "pigiron.library.dir");

  static final long MB = 1 << 20;

  /** What a task's JVM takes beside its heap. */
  private static final long JVM_OVERHEAD = 128 * MB;

  private Settings() {}

  /** Throws IllegalArgumentException for a setting that does not exist or cannot be read. */
  public static void check(Configuration conf) {
    for (Map.Entry<String, String> setting : conf) {
      String name = setting.getKey();
      String lowerCase = name.toLowerCase(Locale.ROOT);
      if (lowerCase.startsWith(PREFIX) && !NAMES.contains(name)) {
        throw new IllegalArgumentException(
            "there is no setting "
                + name
                + "; the nearest is "
                + Spelling.nearest(lowerCase, NAMES));
      }
    }
    isEnabled(conf);
    isStrict(conf);
    isLayoutFree(conf);
    largestRecord(conf);
    largestBroadcast(conf);
    size(conf, MEMORY, 0);
    flag(conf, NATIVE_HDFS, true);
    try {
      Base64.getDecoder().decode(conf.get(DELIMITER, ""));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          DELIMITER + " is '" + conf.get(DELIMITER) + "'; set it to bytes in Base64", e);
    }
  }

  public static boolean isEnabled(Configuration conf) {
    return flag(conf, ENABLED, true);
  }

  public static boolean isStrict(Configuration conf) {
    return flag(conf, STRICT, false);
  }

  /** Whether stored rows may lie in other part files, and in another order, than stock's. */
  public static boolean isLayoutFree(Configuration conf) {
    String value = conf.getTrimmed(LAYOUT, "stock");
    if (!value.equalsIgnoreCase("stock") && !value.equalsIgnoreCase("free")) {
      throw new IllegalArgumentException(LAYOUT + " is '" + value + "'; set it to stock or free");
    }
    return value.equalsIgnoreCase("free");
  }

  public static boolean isTez(Configuration conf) {
    return conf.get("exectype", "").toLowerCase(Locale.ROOT).startsWith("tez");
  }

  public static long largestRecord(Configuration conf) {
    return size(conf, LARGEST_RECORD, 256 * MB);
  }

  public static long largestBroadcast(Configuration conf) {
    return size(conf, BROADCAST, 64 * MB);
  }

  /** The native memory of this task. */
  public static long memoryInTask(Configuration conf) {
    return System.getenv("CONTAINER_ID") == null
        ? memoryInLocalMode(conf)
        : memoryInContainer(conf, heap());
  }

  /** The native memory of a task on YARN that has these settings and this many bytes of heap. */
  public static long memoryInContainer(Configuration conf, long heap) {
    return spare(conf, Containers.ofTask(conf, heap) - heap);
  }

  /** The last -Xmx. The JVM's own figure leaves out a survivor space under some collectors. */
  private static long heap() {
    return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(argument -> argument.startsWith("-Xmx"))
        .map(argument -> TraditionalBinaryPrefix.string2long(argument.substring("-Xmx".length())))
        .reduce(Runtime.getRuntime().maxMemory(), (earlier, later) -> later);
  }

  /** The native memory that a task is likely to have, as seen from the client. */
  public static long memoryExpected(Configuration conf, boolean isLocal) {
    return isLocal ? memoryInLocalMode(conf) : spare(conf, Containers.ofMap(conf) / 5);
  }

  private static long memoryInLocalMode(Configuration conf) {
    return size(conf, MEMORY, Math.min(1024 * MB, Runtime.getRuntime().maxMemory() / 2));
  }

  private static long spare(Configuration conf, long besideHeap) {
    return size(conf, MEMORY, Math.max(32 * MB, besideHeap - JVM_OVERHEAD));
  }

  /** A setting that is true or false. Hadoop would take any other word for the default. */
  public static boolean flag(Configuration conf, String name, boolean byDefault) {
    String value = conf.getTrimmed(name, String.valueOf(byDefault));
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException(name + " is '" + value + "'; set it to true or false");
    }
    return Boolean.parseBoolean(value);
  }

  private static long size(Configuration conf, String name, long byDefault) {
    String problem =
        name + " is '" + conf.get(name) + "'; set it to a number of bytes, such as 256m or 2g";
    try {
      long bytes = conf.getLongBytes(name, byDefault);
      if (bytes >= 0) {
        return bytes;
      }
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(problem, e);
    }
    throw new IllegalArgumentException(problem);
  }
}
