package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.pig.PigConfiguration;
import org.apache.pig.data.DataType;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.logical.expression.LogicalExpression;
import org.apache.pig.newplan.logical.expression.LogicalExpressionPlan;
import org.apache.pig.newplan.logical.relational.LOCogroup;
import org.apache.pig.newplan.logical.relational.LODistinct;
import org.apache.pig.newplan.logical.relational.LOFilter;
import org.apache.pig.newplan.logical.relational.LOForEach;
import org.apache.pig.newplan.logical.relational.LOLimit;
import org.apache.pig.newplan.logical.relational.LOSplit;
import org.apache.pig.newplan.logical.relational.LOSplitOutput;
import org.apache.pig.newplan.logical.relational.LogicalRelationalOperator;
import pigiron.settings.Settings;

/**
 * Which shuffles after a SPLIT stock Pig would merge into one MapReduce job. Those share the
 * greatest PARALLEL and, if their keys differ in type, wrap each key in a tuple. Both show in the
 * part files.
 */
final class MergedShuffles {
  /** Only jobs of one kind are merged, and among equally many the earlier kind is. */
  private enum Kind {
    DISTINCT,
    PLAIN,
    COMBINED
  }

  private final Context context;
  private final Script script;
  private final Map<Operator, Kind> kinds = new HashMap<>();

  /** For each shuffle that may be merged, all those in its job. */
  private final Map<Operator, List<LogicalRelationalOperator>> jobs = new HashMap<>();

  private final Set<Operator> seenSplits = new HashSet<>();

  MergedShuffles(Context context) {
    this.context = context;
    this.script = context.script;
  }

  /** The shuffles in the job of {@code op}, itself included. */
  List<LogicalRelationalOperator> with(LogicalRelationalOperator op) throws IOException {
    Operator first = null;
    for (Operator source = script.input(op);
        isStep(source) || source instanceof LOSplit;
        source = script.input(source)) {
      first = source instanceof LOSplit ? source : first;
    }
    boolean merges =
        !Settings.isTez(script.conf)
            && script.conf.getBoolean(PigConfiguration.PIG_OPT_MULTIQUERY, true);
    if (merges && first != null && seenSplits.add(first)) {
      merge(first);
    }
    return jobs.getOrDefault(op, Collections.singletonList(op));
  }

  boolean wrapsKeys(LogicalRelationalOperator op) throws IOException {
    Set<Byte> types = new HashSet<>();
    for (LogicalRelationalOperator shuffle : with(op)) {
      List<LogicalExpressionPlan> key =
          shuffle instanceof LOCogroup
              ? ((LOCogroup) shuffle).getExpressionPlans().get(0)
              : Collections.emptyList();
      types.add(
          key.size() == 1
              ? ((LogicalExpression) key.get(0).getSources().get(0)).getType()
              : DataType.TUPLE);
    }
    return types.size() > 1;
  }

  private static boolean isStep(Operator op) {
    return op instanceof LOFilter || op instanceof LOForEach || op instanceof LOSplitOutput;
  }

  /**
   * Returns the shuffles that join the SPLIT's own job, which may be merged again at an earlier
   * SPLIT.
   */
  private List<LogicalRelationalOperator> merge(Operator split) throws IOException {
    Map<Kind, List<List<LogicalRelationalOperator>>> candidates = new EnumMap<>(Kind.class);
    for (Operator branch : script.outputs(split)) {
      List<LogicalRelationalOperator> job = jobOf(branch);
      if (!job.isEmpty()) {
        candidates.computeIfAbsent(kinds.get(job.get(0)), unused -> new ArrayList<>()).add(job);
      }
    }
    List<List<LogicalRelationalOperator>> most =
        candidates.values().stream()
            .max(Comparator.comparingInt(List::size))
            .orElse(Collections.emptyList());
    List<LogicalRelationalOperator> merged = new ArrayList<>();
    (most.size() > 1 ? most : candidates.getOrDefault(Kind.COMBINED, most)).forEach(merged::addAll);
    merged.forEach(shuffle -> jobs.put(shuffle, merged));
    return merged;
  }

  private List<LogicalRelationalOperator> jobOf(Operator op) throws IOException {
    LogicalRelationalOperator own = (LogicalRelationalOperator) op;
    if (op instanceof LOSplit) {
      return merge(op);
    } else if (isStep(op) && !script.outputs(op).isEmpty()) {
      return jobOf(script.outputs(op).get(0));
    } else if (own.getCustomPartitioner() != null || script.inputs(op).size() > 1) {
      return Collections.emptyList();
    } else if (op instanceof LOCogroup) {
      StockShuffle.Reducer reducer = context.reducer((LOCogroup) op);
      if (!reducer.usesSecondarySort) {
        kinds.put(op, reducer.combines ? Kind.COMBINED : Kind.PLAIN);
      }
    } else if (op instanceof LODistinct || op instanceof LOLimit) {
      kinds.put(op, op instanceof LOLimit ? Kind.PLAIN : Kind.DISTINCT);
    }
    return kinds.containsKey(op) ? Collections.singletonList(own) : Collections.emptyList();
  }
}
