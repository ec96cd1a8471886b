package pigiron.runtime;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.data.Tuple;
import org.apache.pig.impl.plan.OperatorKey;
import org.jspecify.annotations.Nullable;
import pigiron.rows.Routine;

/** Runs a native stage inside Pig's plan. */
public final class StageOperator extends Pump {
  private static final long serialVersionUID = 1L;

  private final StageSpec spec;
  private final Outlet outlet;
  private final String description;
  private transient @Nullable StageRun run;

  public StageOperator(OperatorKey key, StageSpec spec, Outlet outlet, String description) {
    super(key);
    this.spec = spec;
    this.outlet = outlet;
    this.description = description;
    List<PhysicalPlan> plans = new ArrayList<>();
    for (Routine routine : spec.routines.values()) {
      if (routine.plan != null) {
        plans.add(routine.plan);
      }
    }
    List<String> cacheFiles = new ArrayList<>();
    spec.loads.values().forEach(load -> cacheFiles.addAll(load.cacheFiles()));
    declare(plans, cacheFiles);
  }

  private StageRun run() throws IOException {
    if (run == null) {
      run = new StageRun(spec, outlet);
    }
    return run;
  }

  @Override
  void accept(Tuple input) throws IOException {
    run().accept(input);
  }

  @Override
  void end() throws IOException {
    run().end();
  }

  @Override
  @Nullable Tuple next() throws IOException {
    return run().next();
  }

  @Override
  Pump copy() throws CloneNotSupportedException {
    return new StageOperator(newKey(), spec.copy(), outlet, description);
  }

  @Override
  public String name() {
    return getAliasString() + "Pigiron: " + description + " - " + mKey;
  }
}
