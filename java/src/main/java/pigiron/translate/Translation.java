package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.pig.PigConfiguration;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.PigReducerEstimator;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.logical.relational.LOLoad;
import pigiron.plan.Dialect;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.runtime.exchange.OutputDecoder;
import pigiron.settings.MapTasks;
import pigiron.settings.Settings;
import pigiron.values.ValueEncoding;

/** A script as one native plan, and the places where that plan meets Pig's own operators. */
public final class Translation {
  /** Rows that the native plan gives to one of Pig's operators. */
  public static final class Output {
    public final Operator consumer;
    public final Operator input;
    public final OutputDecoder decoder;

    Output(Operator consumer, Operator input, OutputDecoder decoder) {
      this.consumer = consumer;
      this.input = input;
      this.decoder = decoder;
    }
  }

  /** How the rows of one of Pig's operators are packed for the native plan. */
  public static final class Packing {
    public final List<ValueEncoding> encodings;

    /** Whether a GROUP takes them, which may need only some of their fields. */
    public final boolean isGrouped;

    Packing(List<ValueEncoding> encodings, boolean isGrouped) {
      this.encodings = encodings;
      this.isGrouped = isGrouped;
    }
  }

  public final PlanBuilder plan;

  /** The STORE behind each use of a scalar, by the signature of the call that reads it. */
  public final Map<String, Operator> scalars;

  /** The native LOADs and their dialects, by their numbers in the plan. */
  public final List<LOLoad> loads = new ArrayList<>();

  public final List<Dialect> dialects = new ArrayList<>();

  /** By their numbers in the plan. */
  public final List<Output> outputs = new ArrayList<>();

  public final IdentityHashMap<Operator, Packing> packings = new IdentityHashMap<>();

  /** Why each operator that does not run natively is left to Pig. */
  public final IdentityHashMap<Operator, String> reasons = new IdentityHashMap<>();

  Translation(Context context) {
    plan = context.plan;
    scalars = context.scratch.scalars;
  }

  /** Whether the tasks run nothing of Pig's or of the user's that may need much of the heap. */
  public boolean leavesHeapFree() {
    return reasons.isEmpty() && plan.callbacks.stream().allMatch(callback -> callback.isPure);
  }

  /** What the native planner needs to know beside the plan. */
  public String describeContext(Script script, Inputs inputs) throws IOException {
    // Listing a large input takes time, so it is done only where there is something to decide.
    boolean looks =
        script.operators.stream().anyMatch(op -> Script.mayShuffle(op) && !reasons.containsKey(op));
    List<Object> described = new ArrayList<>();
    for (int load = 0; load < loads.size(); load++) {
      described.add(inputs.describe(loads.get(load), dialects.get(load), looks));
    }
    Configuration conf = script.conf;
    return Json.write(
        Json.object(
            "isTez", Settings.isTez(conf),
            "memory", Settings.memoryExpected(conf, script.isLocal()),
            "largestBroadcast", Settings.largestBroadcast(conf),
            "bytesPerReducer",
                Math.max(
                    1,
                    conf.getLong(
                        PigReducerEstimator.BYTES_PER_REDUCER_PARAM,
                        PigReducerEstimator.DEFAULT_BYTES_PER_REDUCER)),
            "mostReducers",
                Math.max(
                    1,
                    conf.getInt(
                        PigReducerEstimator.MAX_REDUCER_COUNT_PARAM,
                        PigReducerEstimator.DEFAULT_MAX_REDUCER_COUNT_PARAM)),
            "hasEstimator", conf.get(PigConfiguration.PIG_EXEC_REDUCER_ESTIMATOR) != null,
            "hasParallel",
                script.pig.defaultParallel > 1
                    || script.operators.stream().anyMatch(op -> op.getRequestedParallelism() > 1),
            "skewShare", conf.getDouble("pig.skewedjoin.reduce.memusage", 0.3),
            "sortBuffer", MapTasks.sortBuffer(conf, script.isLocal()),
            "loads", described));
  }
}
