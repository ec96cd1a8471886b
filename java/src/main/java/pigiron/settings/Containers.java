package pigiron.settings;

import static pigiron.settings.Settings.MB;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.StringUtils.TraditionalBinaryPrefix;

/**
 * Works out the size of a task's container from the job's settings, since YARN does not tell it.
 */
final class Containers {
  private static final long DEFAULT_MEGABYTES = 1024;

  private Containers() {}

  /** The bytes of the container of the task that has these settings and this heap. */
  static long ofTask(Configuration conf, long heap) {
    long map = ofMap(conf);
    long reduce = granted(conf, "mapreduce.reduce.memory.mb");
    if (!Settings.isTez(conf)) {
      return conf.getBoolean("mapreduce.task.ismap", false) ? map : reduce;
    }
    // Pig's TezDagBuilder sets the first for a vertex with a LOAD, which it sizes as a map, and the
    // second for one that reads a shuffle.
    if (conf.get("pig.inpLimits") != null) {
      return map;
    }
    if (conf.get("pig.reduce.package") != null) {
      return reduce;
    }
    // Any other vertex, such as a UNION's, is sized as its inputs were. Only the heap gives a hint.
    long smaller = Math.min(map, reduce);
    return heap < smaller ? smaller : Math.max(map, reduce);
  }

  static long ofMap(Configuration conf) {
    return granted(conf, "mapreduce.map.memory.mb");
  }

  /** YARN raises a request to its least allocation, and rounds it up to a multiple of a step. */
  private static long granted(Configuration conf, String request) {
    long asked = conf.getLong(request, -1);
    if (Settings.isTez(conf)) {
      asked = conf.getLong("tez.task.resource.memory.mb", asked);
    }
    long least = conf.getLong("yarn.scheduler.minimum-allocation-mb", DEFAULT_MEGABYTES);
    long raised = Math.max(least, asked > 0 ? asked : DEFAULT_MEGABYTES);
    boolean isFair =
        conf.getTrimmed("yarn.resourcemanager.scheduler.class", "").endsWith("FairScheduler");
    long step = Math.max(1, isFair ? fairIncrement(conf) : least);
    long rounded = (raised + step - 1) / step * step;
    long most = conf.getLong("yarn.scheduler.maximum-allocation-mb", rounded);
    // The client may not know the cluster's limit, but a request above it would have been refused.
    return Math.max(raised, Math.min(rounded, most)) * MB;
  }

  /** The newer setting has precedence, and may have a unit, as in {@code 512 Mi} or {@code 1G}. */
  private static long fairIncrement(Configuration conf) {
    String increment = conf.getTrimmed("yarn.resource-types.memory-mb.increment-allocation");
    if (increment == null) {
      return conf.getLong("yarn.scheduler.increment-allocation-mb", DEFAULT_MEGABYTES);
    }
    if (increment.matches("\\d+")) {
      return Long.parseLong(increment);
    }
    // For a decimal unit nothing is counted on but the request itself.
    return increment.matches("\\d+ ?[KMGT]i")
        ? TraditionalBinaryPrefix.string2long(increment.replaceAll("[ i]", "")) / MB
        : 1;
  }
}
