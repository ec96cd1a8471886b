package pigiron.planner;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.logical.expression.LogicalExpression;
import org.apache.pig.newplan.logical.expression.LogicalExpressionPlan;
import org.apache.pig.newplan.logical.relational.LOJoin;
import org.apache.pig.newplan.logical.relational.LOStore;
import org.jspecify.annotations.Nullable;
import pigiron.plan.JoinInput;
import pigiron.plan.Json;
import pigiron.plan.Node;
import pigiron.rows.Form;

/**
 * Picks a join's strategy, its streamed input and its partitions. Inputs are numbered as in the
 * script.
 */
final class JoinChoice {
  /** A table this small stays in the processor's cache. */
  private static final long PARTITION_BYTES = 16 << 20;

  /** Beyond this, blocks get small. */
  private static final int ENOUGH_PARTITIONS = 128;

  /** Every task reads a replicated input's files, so they may be only this many times the limit. */
  private static final int MOST_REREAD = 4;

  /** A sieve pays if its input keeps less than this part of its rows. */
  private static final double SELECTIVE = 0.3;

  /** What a key takes in a table, roughly. */
  private static final int KEY_BYTES = 32;

  final Node.Strategy strategy;

  /** The streamed input, then the others. */
  final List<Integer> order = new ArrayList<>();

  final int reducers;
  final int partitions;

  /** The input whose keys cut the streamed one before the shuffle, if any. */
  final @Nullable Integer sieve;

  private final LOJoin op;
  private final Script script;
  private final List<InputEstimate> inputs = new ArrayList<>();

  private final @Nullable Skew skew;

  /** An input is null in {@code rereads} if a task cannot compute it by itself. */
  JoinChoice(LOJoin op, Script script, Sizes sizes, List<@Nullable JoinInput> rereads)
      throws IOException {
    this.op = op;
    this.script = script;
    for (JoinInput reread : rereads) {
      order.add(inputs.size());
      inputs.add(new InputEstimate(script, sizes, script.inputs(op).get(inputs.size()), reread));
    }
    if (Joins.isMerge(op) && canMerge()) {
      strategy = Node.Strategy.MERGE;
    } else if (op.getJoinType() == LOJoin.JOINTYPE.REPLICATED
        ? fitInMemory()
        : replicatesUnasked()) {
      strategy = Node.Strategy.REPLICATED;
    } else {
      strategy = Node.Strategy.SHUFFLE;
      stream(largest());
    }
    boolean isShuffled = strategy == Node.Strategy.SHUFFLE;
    reducers = isShuffled ? reducers() : 1;
    long built = others().mapToLong(input -> input.fileBytes).sum();
    partitions =
        isShuffled
            ? reducers
                * (int) Math.max(1, Math.min(built / PARTITION_BYTES, ENOUGH_PARTITIONS) / reducers)
            : 1;
    sieve =
        isShuffled && !Joins.isPreserved(op, order.get(0))
            ? order.stream().skip(1).filter(this::isSelective).findFirst().orElse(null)
            : null;
    skew = reducers > 1 ? new Skew(op, script, inputs, reducers) : null;
  }

  String describe() {
    if (strategy == Node.Strategy.SHUFFLE && Joins.isMerge(op)) {
      return "shuffle, as a merge needs both inputs straight from stored text, and simple keys";
    } else if (strategy == Node.Strategy.SHUFFLE
        && op.getJoinType() == LOJoin.JOINTYPE.REPLICATED) {
      return "shuffle, as the small side is far over pigiron.memory";
    }
    return how();
  }

  private String how() {
    boolean isSkewed =
        op.getJoinType() == LOJoin.JOINTYPE.SKEWED || (skew != null && skew.hasHotKeys());
    return strategy == Node.Strategy.SHUFFLE && isSkewed
        ? "skewed"
        : strategy.name().toLowerCase(Locale.ROOT);
  }

  /** Whether the joining task reads this input's files by itself. */
  boolean isReread(int input) {
    return strategy == Node.Strategy.MERGE
        || (strategy == Node.Strategy.REPLICATED
            && input != order.get(0)
            && inputs.get(input).isOnDisk());
  }

  /** How another stage partitions this input; null if the joining stage computes it. */
  @Nullable Object routing(int input) {
    if (strategy != Node.Strategy.SHUFFLE && (input == order.get(0) || isReread(input))) {
      return null;
    }
    return Json.object(
        "partitions",
        partitions,
        "hot",
        skew == null ? Collections.emptyList() : skew.hotKeys(input));
  }

  boolean needsPosition(int input) {
    return strategy == Node.Strategy.MERGE
        || (reducers > 1 && (Joins.isPreserved(op, input) || how().equals("skewed")));
  }

  private Stream<InputEstimate> others() {
    return order.stream().skip(1).map(inputs::get);
  }

  private void stream(int input) {
    order.remove((Integer) input);
    order.add(0, input);
  }

  /** Of equals the last, which is the one that Pig streams. */
  private int largest() {
    int largest = 0;
    for (int i = 0; i < inputs.size(); i++) {
      largest = inputs.get(i).fileBytes >= inputs.get(largest).fileBytes ? i : largest;
    }
    return largest;
  }

  /** Keys that are compared as printed text would be in another order. */
  private boolean canMerge() throws FrontendException {
    for (LogicalExpressionPlan part : op.getExpressionPlanValues()) {
      if (!Form.of(((LogicalExpression) part.getSources().get(0)).getType()).isNative()) {
        return false;
      }
    }
    return inputs.get(0).isSearchable(true) && inputs.get(1).isSearchable(false);
  }

  /** An input of unknown size is taken on trust, and spills if need be. */
  private boolean fitInMemory() {
    List<InputEstimate> known =
        others().filter(InputEstimate::isOnDisk).collect(Collectors.toList());
    return known.stream().allMatch(input -> input.tableBytes(script.memory) <= script.memory * 2);
  }

  private boolean replicatesUnasked() {

    boolean hasParts = op.getRequestedParallelism() > 0 || script.pig.defaultParallel > 0;
    if (!Joins.isPlain(op) || script.largestBroadcast == 0 || (hasParts && isStored(op))) {
      return false;
    }
    stream(Joins.isPreserved(op, 0) ? 0 : Joins.isPreserved(op, 1) ? 1 : largest());
    long limit = Math.min(script.largestBroadcast, script.memory / 2);
    return order.stream().skip(1).noneMatch(input -> Joins.isPreserved(op, input))
        && others()
            .allMatch(
                input ->
                    input.isOnDisk()
                        && input.rereadBytes() / MOST_REREAD <= script.largestBroadcast)
        && others().mapToLong(input -> input.tableBytes(limit)).sum() <= limit;
  }

  /**
   * Whether an input is cheap to read again, has few keys, and has lost most rows to its filters.
   */
  private boolean isSelective(int index) {
    InputEstimate input = inputs.get(index);
    boolean isCheap =
        input.isFiltered()
            && input.rereadBytes() / MOST_REREAD < script.largestBroadcast
            && input.rereadBytes() * 2 < inputs.get(order.get(0)).fileBytes;
    Sample sample = isCheap ? input.sample() : null;
    return sample != null
        && sample.selectivity < SELECTIVE
        && sample.rows * KEY_BYTES < Math.min(script.largestBroadcast, script.memory / 2);
  }

  /** Whether the join's reducers would write the part files. */
  private boolean isStored(Operator join) {
    return script.flowsInto(
        join,
        next ->
            (next instanceof LOStore && !script.isTemporary((LOStore) next))
                || (next instanceof LOJoin && Joins.isMerge((LOJoin) next)));
  }

  /** As Pig would, except that it is settled now, when the partitions are. */
  private int reducers() {
    int asked =
        op.getRequestedParallelism() > 0
            ? op.getRequestedParallelism()
            : script.pig.defaultParallel;
    long perReducer =
        Math.max(1, script.conf.getLong("pig.exec.reducers.bytes.per.reducer", 1_000_000_000));
    long needed =
        (inputs.stream().mapToLong(input -> input.fileBytes).sum() + perReducer - 1) / perReducer;
    return asked > 0
        ? asked
        : (int) Math.max(1, Math.min(needed, script.conf.getInt("pig.exec.reducers.max", 999)));
  }
}
