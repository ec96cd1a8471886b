package pigiron.runtime.task;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.data.Tuple;
import org.apache.pig.impl.plan.OperatorKey;
import org.jspecify.annotations.Nullable;
import pigiron.runtime.BufferingOperator;
import pigiron.runtime.exchange.OutputDecoder;
import pigiron.values.Callback;

/** Runs a native stage inside Pig's plan. */
public final class StageOperator extends BufferingOperator {
  private static final long serialVersionUID = 1L;

  private final StageSpec spec;
  private final OutputDecoder decoder;
  private final String description;
  private transient @Nullable StageRun run;

  public StageOperator(OperatorKey key, StageSpec spec, OutputDecoder decoder, String description) {
    super(key);
    this.spec = spec;
    this.decoder = decoder;
    this.description = description;
    List<PhysicalPlan> plans = new ArrayList<>();
    for (Callback callback : spec.callbacks.values()) {
      if (callback.plan != null) {
        plans.add(callback.plan);
      }
    }
    List<String> cacheFiles = new ArrayList<>();
    spec.loads.values().forEach(load -> cacheFiles.addAll(load.cacheFiles()));
    declare(plans, cacheFiles);
  }

  private StageRun run() throws IOException {
    if (run == null) {
      run = new StageRun(spec, decoder, mKey.id);
    }
    return run;
  }

  @Override
  protected void accept(Tuple input) throws IOException {
    run().accept(input);
  }

  @Override
  protected void end() throws IOException {
    run().end();
  }

  @Override
  protected @Nullable Tuple next() throws IOException {
    return run().next();
  }

  @Override
  protected BufferingOperator copy() throws CloneNotSupportedException {
    return new StageOperator(newKey(), spec.copy(), decoder, description);
  }

  @Override
  public String name() {
    return getAliasString() + "Pigiron: " + description + " - " + mKey;
  }
}
