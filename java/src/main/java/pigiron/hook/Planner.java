package pigiron.hook;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.impl.PigContext;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.newplan.logical.relational.LogicalPlan;
import org.jspecify.annotations.Nullable;
import pigiron.bridge.OptimisedPlan;
import pigiron.plan.Json;
import pigiron.quirks.EmptyBagsBeforeLimit;
import pigiron.quirks.GraceParallelism;
import pigiron.quirks.LoaderArguments;
import pigiron.runtime.task.StageHost;
import pigiron.runtime.task.StageSpec;
import pigiron.settings.Settings;
import pigiron.translate.Inputs;
import pigiron.translate.Report;
import pigiron.translate.Script;
import pigiron.translate.Storages;
import pigiron.translate.Translation;
import pigiron.translate.Translator;
import pigiron.translate.Unsupported;
import pigiron.values.Callback;
import pigiron.wire.Wiring;

/**
 * Compiles a logical plan with native stages in it: Java translates it, Rust optimises and cuts it,
 * and Java wires the stages into Pig's physical plan. The logical plan is never changed.
 */
final class Planner {
  private Planner() {}

  /** Returns null if Pig is to compile the plan itself. */
  static @Nullable PhysicalPlan compile(@Nullable LogicalPlan plan, PigContext pig)
      throws FrontendException {
    if (plan == null || pig.inIllustrator) {
      return null;
    }
    GraceParallelism.resume(pig);
    Script script;
    try {
      script = new Script(plan, pig);
    } catch (IllegalArgumentException badSetting) {
      throw new FrontendException("pigiron: " + badSetting.getMessage(), 1000, badSetting);
    }
    if (!script.isEnabled) {
      return null;
    }
    Translation translation;
    PhysicalPlan compiled = null;
    Map<Integer, String> strategies = Collections.emptyMap();
    try {
      Inputs inputs = new Inputs(script);
      translation = Translator.translate(script, inputs);
      if (!changesNothing(script, translation)) {
        OptimisedPlan.checkAvailable();
        OptimisedPlan optimised = optimise(script, inputs, translation);
        compiled = new Wiring(script, inputs, translation, optimised).wire();
        optimised.remarks.forEach(remark -> Report.LOG.info("pigiron: " + remark));
        strategies = optimised.strategies;
      }
    } catch (Unsupported | IOException | CloneNotSupportedException | RuntimeException e) {
      // If the script itself is at fault, Pig's own translation says so next.
      Report.LOG.debug("pigiron: planning failed", e);
      String reason =
          e instanceof RuntimeException ? "planning failed: " + e : String.valueOf(e.getMessage());
      Report.publish(script, op -> reason, Collections.emptyMap());
      return null;
    }
    Report.publish(script, translation.reasons::get, strategies);
    return compiled;
  }

  /** Even a store that is left to Pig gains from our storer if it overwrites. */
  private static boolean changesNothing(Script script, Translation translation) {
    return script.operators.stream()
        .allMatch(op -> translation.reasons.containsKey(op) && !Storages.overwrites(op));
  }

  /** Samples are drawn here in the client, within a task's memory and without spilling. */
  private static OptimisedPlan optimise(Script script, Inputs inputs, Translation translation)
      throws IOException, CloneNotSupportedException {
    String context = translation.describeContext(script, inputs);
    StageSpec all = new StageSpec("");
    List<Callback> callbacks = translation.plan.callbacks;
    for (int id = 0; id < callbacks.size(); id++) {
      // An operator that has run may hold state that cannot be sent to the tasks.
      all.callbacks.put(
          id, callbacks.get(id).isPure ? callbacks.get(id).copy() : callbacks.get(id));
    }
    IntStream.range(0, translation.loads.size())
        .forEach(id -> inputs.ifListed(translation.loads.get(id), load -> all.loads.put(id, load)));
    Object settings =
        Json.object(
            "memory",
            Math.min(Settings.memoryExpected(script.conf, script.isLocal()), 128 << 20),
            "withheld",
            StageHost.withheldFunctions());
    return new OptimisedPlan(
        translation.plan.write(), context, Json.write(settings), new StageHost(all, script.conf));
  }

  /** Mends what Pig gets wrong about our loaders and functions, whoever compiled the plan. */
  static PhysicalPlan withQuirksMended(PhysicalPlan plan) throws FrontendException {
    return LoaderArguments.respell(EmptyBagsBeforeLimit.guarded(plan));
  }
}
