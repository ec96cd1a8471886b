package pigiron.settings;

import java.lang.management.ManagementFactory;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.StringUtils.TraditionalBinaryPrefix;

/** The settings that users may give. */
public final class Settings {
  private static final String MEMORY = "pigiron.memory";
  private static final long MB = 1 << 20;

  /** What a task's JVM takes beside its heap. */
  private static final long JVM_OVERHEAD = 128 * MB;

  private Settings() {}

  public static boolean isEnabled(Configuration conf) {
    return flag(conf, "pigiron.enabled", true);
  }

  public static boolean isStrict(Configuration conf) {
    return flag(conf, "pigiron.strict", false);
  }

  public static boolean isTez(Configuration conf) {
    return conf.get("exectype", "").toLowerCase(Locale.ROOT).startsWith("tez");
  }

  public static long largestRecord(Configuration conf) {
    return size(conf, "pigiron.record.max", 256 * MB);
  }

  public static long largestBroadcast(Configuration conf) {
    return size(conf, "pigiron.broadcast", 64 * MB);
  }

  /** The native memory of this task. */
  public static long memoryInTask(Configuration conf, boolean isMap) {
    if (System.getenv("CONTAINER_ID") == null) {
      return memoryInLocalMode(conf);
    }
    return spare(conf, container(conf, isMap) - heap());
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
    return isLocal ? memoryInLocalMode(conf) : spare(conf, container(conf, true) / 5);
  }

  private static long memoryInLocalMode(Configuration conf) {
    return size(conf, MEMORY, Math.min(1024 * MB, Runtime.getRuntime().maxMemory() / 2));
  }

  private static long spare(Configuration conf, long besideHeap) {
    return size(conf, MEMORY, Math.max(32 * MB, besideHeap - JVM_OVERHEAD));
  }

  /** YARN rounds the request up to a multiple of its least allocation. */
  private static long container(Configuration conf, boolean isMap) {
    long asked = conf.getLong(isMap ? "mapreduce.map.memory.mb" : "mapreduce.reduce.memory.mb", -1);
    if (isTez(conf)) {
      asked = conf.getLong("tez.task.resource.memory.mb", asked);
    }
    long step = Math.max(1, conf.getLong("yarn.scheduler.minimum-allocation-mb", 1024));
    return ((asked > 0 ? asked : 1024) + step - 1) / step * step * MB;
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
