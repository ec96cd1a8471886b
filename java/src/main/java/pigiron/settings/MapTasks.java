package pigiron.settings;

import static pigiron.settings.Settings.MB;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.pig.PigConfiguration;
import org.apache.pig.impl.util.Utils;
import org.jspecify.annotations.Nullable;

/** The settings that size a map task, and which of them the user has left to us. */
public final class MapTasks {
  private static final int DEFAULT_SORT_MEGABYTES = 100;

  private MapTasks() {}

  /** How much of these files stock Pig gives one task; null if the user has said how much. */
  public static @Nullable Long splitBytes(Configuration conf, Path file) throws IOException {
    boolean isUsers =
        conf.get(PigConfiguration.PIG_MAX_COMBINED_SPLIT_SIZE) != null
            || conf.get(FileInputFormat.SPLIT_MAXSIZE) != null
            || !conf.getBoolean(PigConfiguration.PIG_SPLIT_COMBINATION, true)
            || conf.getBoolean(PigConfiguration.PIG_NO_SPLIT_COMBINATION, false);
    return isUsers
        ? null
        : (Long)
            Math.max(
                conf.getLong(FileInputFormat.SPLIT_MINSIZE, 1),
                file.getFileSystem(conf).getDefaultBlockSize(file));
  }

  /**
   * The bytes of the sort buffer, and the most that it may be raised to: a quarter of the heap. In
   * local mode it is an eighth, because two finished tasks' buffers can stay on the shared heap.
   */
  public static List<Long> sortBuffer(Configuration conf, boolean isLocal) {
    long megabytes = conf.getLong(MRJobConfig.IO_SORT_MB, DEFAULT_SORT_MEGABYTES);
    if (Settings.isTez(conf)) {
      return Collections.nCopies(2, conf.getLong("tez.runtime.io.sort.mb", megabytes) * MB);
    }
    String options =
        conf.get("mapred.child.java.opts", "") + " " + conf.get(MRJobConfig.MAP_JAVA_OPTS, "");
    long heap =
        isLocal
            ? Runtime.getRuntime().maxMemory()
                / Math.max(1, conf.getInt("mapreduce.local.map.tasks.maximum", 1))
            : options.contains("-Xmx")
                ? Utils.extractHeapSizeInMB(options) * MB
                : Containers.ofMap(conf) / 5 * 4;
    long most =
        megabytes == DEFAULT_SORT_MEGABYTES ? Math.min(heap / (isLocal ? 8 : 4), 256 * MB) : 0;
    return Arrays.asList(megabytes * MB, Math.max(most, megabytes * MB));
  }

  /** The settings of a job whose tasks have this size. */
  public static Properties sized(
      Configuration conf, long inputBytes, long sortBuffer, boolean isHeapFree, boolean isLocal) {
    Properties settings = new Properties();
    settings.setProperty(PigConfiguration.PIG_MAX_COMBINED_SPLIT_SIZE, Long.toString(inputBytes));
    if (!Settings.isTez(conf)) {
      settings.setProperty(MRJobConfig.IO_SORT_MB, Long.toString((sortBuffer + MB - 1) / MB));
      // Blocks need next to no sorting, so an early spill overlaps nothing and only adds a merge.
      replaceDefault(conf, MRJobConfig.MAP_SORT_SPILL_PERCENT, 0.8f, "0.99", settings);
      if (isLocal) {
        // A reducer must leave room for those buffers.
        replaceDefault(conf, MRJobConfig.SHUFFLE_INPUT_BUFFER_PERCENT, 0.7f, "0.5", settings);
      }
      if (isHeapFree) {
        // Otherwise a reducer writes what it has fetched to disk, to make room in the heap.
        replaceDefault(conf, MRJobConfig.REDUCE_INPUT_BUFFER_PERCENT, 0, "0.6", settings);
      }
    }
    return settings;
  }

  private static void replaceDefault(
      Configuration conf, String name, float byDefault, String value, Properties settings) {
    if (conf.getFloat(name, byDefault) == byDefault) {
      settings.setProperty(name, value);
    }
  }
}
