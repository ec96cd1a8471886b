package pigiron.wire;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.pig.newplan.logical.relational.LOLoad;
import pigiron.bridge.OptimisedPlan;
import pigiron.runtime.input.Load;
import pigiron.runtime.input.SideInputs;
import pigiron.runtime.task.StageSpec;
import pigiron.translate.Inputs;
import pigiron.translate.Script;
import pigiron.translate.Translation;

/**
 * Tells each stage its files. Those that it reads by itself are also shipped, and counted for Pig's
 * summary.
 */
final class StageFiles {
  private final Script script;
  private final Inputs inputs;
  private final Translation translation;
  private final SideInputs summary = new SideInputs();

  /** The LOADs that Pig's summary lists already, because some stage is given their splits. */
  private final Set<Integer> listed = new HashSet<>();

  StageFiles(Script script, Inputs inputs, Translation translation, OptimisedPlan optimised) {
    this.script = script;
    this.inputs = inputs;
    this.translation = translation;
    optimised.stages.forEach(stage -> mainLoad(stage).ifPresent(listed::add));
  }

  private static OptionalInt mainLoad(OptimisedPlan.PlannedStage stage) {
    String entry = stage.has("load") ? "load" : "mergedLoad";
    return stage.has(entry) ? OptionalInt.of(stage.number(entry)) : OptionalInt.empty();
  }

  void addTo(StageSpec spec, OptimisedPlan.PlannedStage stage) {
    mainLoad(stage)
        .ifPresent(id -> {
          spec.mainLoad = id;
          LOLoad op = translation.loads.get(id);
          spec.loads.put(
              id, new Load(op.getFileSpec().getFileName(), translation.dialects.get(id)));
          if (stage.has("mergedLoad")) {
            inputs.ifListed(op, load -> spec.loads.put(id, load));
          }
        });
    for (String use : Arrays.asList("replicated", "keys", "searched")) {
      for (int id : stage.numbers(use)) {
        Load load =
            Objects.requireNonNull(
                inputs.listed(translation.loads.get(id), translation.dialects.get(id)));
        spec.loads.put(id, load);
        if (!use.equals("searched") && !script.isLocal()) {
          load.cache(script.conf);
        }
        if (use.equals("replicated") && listed.add(id)) {
          summary.watch(load);
        }
      }
    }
  }

  void listInSummary() {
    summary.listen();
  }
}
