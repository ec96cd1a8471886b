package pigiron.runtime;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import pigiron.rows.Routine;

/** All that a task needs to run one stage. */
public final class StageSpec implements Serializable {
  private static final long serialVersionUID = 1L;

  final String plan;
  final @Nullable Integer exchange;

  /** Tells this stage from one with the same plan in another run, whose files may differ. */
  String id = UUID.randomUUID().toString();

  /** What this stage reads and calls, by their numbers in the plan. */
  public final HashMap<Integer, Load> loads = new HashMap<>();

  public final HashMap<Integer, Routine> routines = new HashMap<>();

  /** The LOAD whose splits the stage is given, or -1. */
  public int mainLoad = -1;

  /** Whether the stage looks beyond its splits, in which case it must know their files' order. */
  public boolean isMerged;

  /** The stage that feeds {@code exchange}, or the plan's sink if that is null. */
  public StageSpec(String plan, @Nullable Integer exchange) {
    this.plan = plan;
    this.exchange = exchange;
  }

  StageSpec copy() throws CloneNotSupportedException {
    StageSpec copy = new StageSpec(plan, exchange);
    copy.loads.putAll(loads);
    for (Map.Entry<Integer, Routine> routine : routines.entrySet()) {
      copy.routines.put(routine.getKey(), routine.getValue().copy());
    }
    copy.id = id;
    copy.mainLoad = mainLoad;
    copy.isMerged = isMerged;
    return copy;
  }
}
