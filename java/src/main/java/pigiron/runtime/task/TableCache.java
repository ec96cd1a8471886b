package pigiron.runtime.task;

import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import pigiron.settings.Settings;

/** The blocks of replicated inputs, which the tasks that run in one JVM hand down to each other. */
final class TableCache {
  /**
   * The collector takes back whatever the heap needs. Only the latest few plans' inputs are kept.
   */
  private static final Map<String, SoftReference<List<byte[]>>> KEPT = new LinkedHashMap<>();

  private static final int MOST_KEPT = 16;

  private final String plan;
  private final Map<Integer, List<byte[]>> recalled = new HashMap<>();
  private final Map<Integer, List<byte[]>> gathering = new HashMap<>();
  private long room;

  /** On a cluster, MapReduce starts a JVM for each task, so nothing is worth keeping. */
  TableCache(String plan, Configuration conf) {
    this.plan = plan;
    boolean isReused = System.getenv("CONTAINER_ID") == null || Settings.isTez(conf);
    room = isReused ? Runtime.getRuntime().maxMemory() / 16 : 0;
  }

  byte @Nullable [] recall(int input, int index) {
    List<byte[]> blocks = recalled.computeIfAbsent(input, this::find);
    return blocks == null ? null : blocks.get(index);
  }

  boolean hasRecalled() {
    return !recalled.isEmpty();
  }

  private @Nullable List<byte[]> find(int input) {
    synchronized (KEPT) {
      SoftReference<List<byte[]>> kept = KEPT.get(plan + input);
      return kept == null ? null : kept.get();
    }
  }

  boolean keep(int input, byte[] block) {
    room -= block.length;
    if (room <= 0) {
      gathering.clear();
      return false;
    }
    gathering.computeIfAbsent(input, unused -> new ArrayList<>()).add(block);
    if (block.length == 0) {
      synchronized (KEPT) {
        KEPT.put(plan + input, new SoftReference<>(gathering.remove(input)));
        if (KEPT.size() > MOST_KEPT) {
          KEPT.remove(KEPT.keySet().iterator().next());
        }
      }
    }
    return block.length > 0;
  }
}
