package pigiron.wire;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.pig.FuncSpec;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POUserFunc;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POStore;
import org.apache.pig.impl.io.FileSpec;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.logical.relational.LOJoin;
import org.apache.pig.newplan.logical.relational.LOLoad;
import org.apache.pig.newplan.logical.relational.LOSort;
import org.apache.pig.newplan.logical.relational.LOStore;
import org.apache.pig.newplan.logical.relational.LogToPhyTranslationVisitor;
import org.apache.pig.newplan.logical.relational.LogicalRelationalOperator;
import pigiron.bridge.OptimisedPlan;
import pigiron.quirks.MergedReducers;
import pigiron.runtime.exchange.OutputDecoder;
import pigiron.runtime.exchange.RowPacker;
import pigiron.runtime.task.StageOperator;
import pigiron.runtime.task.StageSpec;
import pigiron.settings.MapTasks;
import pigiron.translate.Callbacks;
import pigiron.translate.Inputs;
import pigiron.translate.Operands;
import pigiron.translate.Script;
import pigiron.translate.Translation;
import pigiron.values.BagRuns;
import pigiron.values.Callback;

/**
 * Builds Pig's physical plan from the native stages and from the operators that are left to Pig.
 */
public final class Wiring extends LogToPhyTranslationVisitor {
  private final Script script;
  private final Translation translation;
  private final OptimisedPlan optimised;
  private final Edges edges;
  private final StageFiles files;
  private final Map<Integer, PhysicalOperator> stages = new HashMap<>();
  private final Map<Integer, PhysicalOperator> splits = new HashMap<>();
  private final Map<Operator, PhysicalOperator> pigOperators = new HashMap<>();
  private final Set<Integer> placedCallbacks = new HashSet<>();

  public Wiring(Script script, Inputs inputs, Translation translation, OptimisedPlan optimised)
      throws FrontendException {
    super(script.plan);
    setPigContext(script.pig);
    this.script = script;
    this.translation = translation;
    this.optimised = optimised;
    edges = new Edges(script, currentPlan);
    files = new StageFiles(script, inputs, translation, optimised);
  }

  public PhysicalPlan wire() throws IOException {
    for (Operator op : script.operators) {
      if (op instanceof LOStore || script.outputs(op).isEmpty()) {
        pigOperator(op);
      }
    }
    files.listInSummary();
    BagRuns.prepare(script.pig);
    return currentPlan;
  }

  /** Pig's own translation of an operator, after that of its inputs. */
  private PhysicalOperator pigOperator(Operator op) throws IOException {
    PhysicalOperator translated = pigOperators.get(op);
    if (translated != null) {
      return translated;
    }
    Map<Operator, PhysicalOperator> inputs = new HashMap<>();
    for (Operator input : script.inputs(op)) {
      inputs.put(input, rows(input, op));
    }
    for (Operator store : script.scalars(op)) {
      pigOperator(store);
    }
    // Each user of a native SPLIT has a stage of its own, so this is set just before it is read.
    logToPhyMap.putAll(inputs);
    op.accept(this);
    translated = Objects.requireNonNull(logToPhyMap.get(op));
    pigOperators.put(op, translated);
    FuncSpec storer = translation.storers.get(op);
    if (storer != null) {
      String location = ((LOStore) op).getOutputSpec().getFileName();
      ((POStore) translated).setSFile(new FileSpec(location, storer));
    }
    MergedReducers.preventAfterJoin(script, this::isReplicatedUnasked, op, currentPlan, translated);
    return translated;
  }

  private boolean isReplicatedUnasked(Operator op) {
    return op instanceof LOJoin
        && ((LOJoin) op).getJoinType() != LOJoin.JOINTYPE.REPLICATED
        && "replicated".equals(optimised.strategies.get(script.operators.indexOf(op)));
  }

  /** The operator that gives the rows of {@code input} to one of Pig's. */
  private PhysicalOperator rows(Operator input, Operator consumer) throws IOException {
    for (int number = 0; number < optimised.stages.size(); number++) {
      OptimisedPlan.PlannedStage stage = optimised.stages.get(number);
      Translation.Output output =
          stage.has("output") ? translation.outputs.get(stage.number("output")) : null;
      if (output != null && output.input.equals(input) && output.consumer.equals(consumer)) {
        // Tez runs a load and its FOREACHes twice to sample them, unless a filter follows.
        boolean isSampled =
            script.flowsInto(
                input, next -> next instanceof LOSort && translation.reasons.containsKey(next));
        return isSampled
            ? edges.add(Operands.passThrough(), (LogicalRelationalOperator) input, stage(number))
            : stage(number);
      }
    }
    return pigOperator(input);
  }

  private PhysicalOperator stage(int number) throws IOException {
    PhysicalOperator known = stages.get(number);
    if (known != null) {
      return known;
    }
    OptimisedPlan.PlannedStage planned = optimised.stages.get(number);
    List<LogicalRelationalOperator> origins =
        planned.numbers("origins").stream().map(script.operators::get).collect(Collectors.toList());
    LogicalRelationalOperator last =
        (LogicalRelationalOperator)
            (planned.has("output")
                ? translation.outputs.get(planned.number("output")).input
                : origins.get(origins.size() - 1));
    StageSpec spec = new StageSpec(planned.text("plan"));
    files.addTo(spec, planned);
    Set<PhysicalOperator> scalars = addCallbacks(spec, planned);
    PhysicalOperator input = source(planned, spec, origins.get(0));
    List<PhysicalOperator> broadcasts = stages(planned.numbers("broadcasts"));
    spec.hasBroadcasts = !broadcasts.isEmpty();

    StageOperator stage =
        new StageOperator(Operands.newKey(), spec, decoder(planned), planned.text("stage"));
    origins.forEach(origin -> Edges.locate(stage, origin));
    edges.add(stage, last, spec.hasBroadcasts ? edges.broadcast(input, broadcasts, last) : input);
    for (PhysicalOperator store : scalars) {
      currentPlan.createSoftLink(store, stage);
    }
    stages.put(number, stage);
    return stage;
  }

  private List<PhysicalOperator> stages(List<Integer> numbers) throws IOException {
    List<PhysicalOperator> senders = new ArrayList<>();
    for (int number : numbers) {
      senders.add(stage(number));
    }
    return senders;
  }

  private OutputDecoder decoder(OptimisedPlan.PlannedStage planned) {
    if (planned.has("output")) {
      return translation.outputs.get(planned.number("output")).decoder;
    }
    boolean isShuffle = planned.text("sends").equals("shuffle");
    return new OutputDecoder(
        isShuffle ? OutputDecoder.Kind.KEYED_BLOCKS : OutputDecoder.Kind.BLOCKS,
        Collections.emptyList());
  }

  /** Gives a stage its callbacks, and returns the stores of the scalars that they read. */
  private Set<PhysicalOperator> addCallbacks(StageSpec spec, OptimisedPlan.PlannedStage planned)
      throws IOException {
    Set<PhysicalOperator> stores = new LinkedHashSet<>();
    for (int id : planned.numbers("callbacks")) {
      Callback callback = translation.plan.callbacks.get(id);
      try {
        callback = placedCallbacks.add(id) ? callback : callback.copy();
      } catch (CloneNotSupportedException e) {
        throw new IOException(e);
      }
      spec.callbacks.put(id, callback);
      for (PhysicalOperator op : callback.plan == null ? new PhysicalPlan() : callback.plan) {
        if (Callbacks.isScalar(op)) {
          PhysicalOperator store =
              pigOperator(
                  Objects.requireNonNull(
                      translation.scalars.get(((POUserFunc) op).getSignature())));
          ((POUserFunc) op).setReferencedOperator(store);
          stores.add(store);
        }
      }
    }
    return stores;
  }

  /** The operator that gives a stage its main input. */
  private PhysicalOperator source(
      OptimisedPlan.PlannedStage planned, StageSpec spec, LogicalRelationalOperator first)
      throws IOException {
    if (planned.has("shuffle")) {
      spec.source = StageSpec.Source.SHUFFLED_BLOCKS;
      return edges.shuffle(
          stages(planned.numbers("shuffle")),
          planned.number("reducers"),
          Boolean.parseBoolean(planned.text("isExclusive")),
          first);
    } else if (planned.has("union")) {
      spec.source = StageSpec.Source.FORWARDED_BLOCKS;
      return edges.union(stages(planned.numbers("union")), first);
    } else if (planned.has("split")) {
      spec.source = StageSpec.Source.FORWARDED_BLOCKS;
      int sender = planned.number("split");
      if (!splits.containsKey(sender)) {
        splits.put(sender, edges.split(stage(sender), first));
      }
      return Objects.requireNonNull(splits.get(sender));
    } else if (planned.has("pig")) {
      return packedRows(script.operators.get(planned.number("pig")), planned.numbers("columns"));
    }
    boolean isMerged = planned.has("mergedLoad");
    spec.source = isMerged ? StageSpec.Source.MERGED_SPLITS : StageSpec.Source.SPLITS;
    LOLoad op = translation.loads.get(spec.mainLoad);
    List<Operator> writers = script.inputs(op);
    return edges.load(
        op,
        translation.dialects.get(spec.mainLoad),
        isMerged,
        planned.has("inputBytes")
            ? MapTasks.sized(
                script.conf,
                Long.parseLong(planned.text("inputBytes")),
                Long.parseLong(planned.text("sortBuffer")),
                translation.leavesHeapFree(),
                script.isLocal())
            : new Properties(),
        writers.isEmpty() ? null : pigOperator(writers.get(0)));
  }

  private PhysicalOperator packedRows(LogicalRelationalOperator op, List<Integer> columns)
      throws IOException {
    PhysicalOperator rows = pigOperator(op);
    MergedReducers.preventBeforeStage(script, op, currentPlan, rows);
    Translation.Packing packing = Objects.requireNonNull(translation.packings.get(op));
    int[] packed = columns.stream().mapToInt(Integer::intValue).toArray();
    return edges.add(
        new RowPacker(
            Operands.newKey(),
            packing.encodings,
            packed,
            !packing.isGrouped || packed.length == packing.encodings.size()),
        op,
        rows);
  }
}
