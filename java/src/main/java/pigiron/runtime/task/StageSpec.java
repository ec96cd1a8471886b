package pigiron.runtime.task;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import pigiron.runtime.input.Load;
import pigiron.values.Callback;

/** All that a task needs to run one stage. */
public final class StageSpec implements Serializable {
  private static final long serialVersionUID = 1L;

  /** What the tuples of a stage's main input hold. */
  public enum Source {
    SPLITS,
    /** The splits of a merge join's left side, which must be numbered as its files are. */
    MERGED_SPLITS,
    PACKED_ROWS,
    FORWARDED_BLOCKS,
    SHUFFLED_BLOCKS
  }

  final String plan;

  /** Tells this stage from one with the same plan in another run, whose files may differ. */
  String id = UUID.randomUUID().toString();

  /** What this stage reads and calls, by their numbers in the plan. */
  public final HashMap<Integer, Load> loads = new HashMap<>();

  public final HashMap<Integer, Callback> callbacks = new HashMap<>();
  public Source source = Source.PACKED_ROWS;

  /** The LOAD whose splits the stage is given, if it is given any. */
  public int mainLoad;

  /** Whether its main input comes wrapped in the tuples of its broadcasts. */
  public boolean hasBroadcasts;

  public StageSpec(String plan) {
    this.plan = plan;
  }

  StageSpec copy() throws CloneNotSupportedException {
    StageSpec copy = new StageSpec(plan);
    copy.loads.putAll(loads);
    for (Map.Entry<Integer, Callback> callback : callbacks.entrySet()) {
      copy.callbacks.put(callback.getKey(), callback.getValue().copy());
    }
    copy.id = id;
    copy.source = source;
    copy.mainLoad = mainLoad;
    copy.hasBroadcasts = hasBroadcasts;
    return copy;
  }
}
