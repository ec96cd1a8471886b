package pigiron.quirks;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.hadoop.mapreduce.lib.partition.HashPartitioner;
import org.apache.pig.LoadFunc;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.PODistinct;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POGlobalRearrange;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.logical.relational.LOCogroup;
import org.apache.pig.newplan.logical.relational.LODistinct;
import org.apache.pig.newplan.logical.relational.LOSplit;
import pigiron.settings.Settings;
import pigiron.translate.Script;

/**
 * Pig on MapReduce merges the reducers that follow a SPLIT. This stops it where that would do harm.
 */
public final class MergedReducers {
  private static final boolean IS_OLD_PIG =
      Arrays.stream(LoadFunc.class.getMethods())
          .noneMatch(method -> method.getName().equals("addCredentials"));

  private MergedReducers() {}

  /**
   * Pig 0.17 takes only one tuple from each when the input ends (PIG-4548), and a later stage would
   * lose rows.
   */
  public static void preventBeforeStage(
      Script script, Operator source, PhysicalPlan plan, PhysicalOperator rows) {
    if (IS_OLD_PIG && mayMerge(script, source)) {
      nameThePartitioner(plan, rows);
    }
  }

  /**
   * Merged reducers share one PARALLEL. On stock Pig a plain JOIN's shuffle keeps the reducer after
   * it apart, so it stays apart when the join is replicated instead.
   */
  public static void preventAfterJoin(
      Script script,
      Predicate<Operator> isReplicatedUnasked,
      Operator op,
      PhysicalPlan plan,
      PhysicalOperator rows) {
    if ((op instanceof LOCogroup || op instanceof LODistinct)
        && script.lineage(op).stream()
            .anyMatch(join ->
                isReplicatedUnasked.test(join)
                    && mayMerge(script, join)
                    && script.flowsInto(join, op::equals))) {
      nameThePartitioner(plan, rows);
    }
  }

  private static boolean mayMerge(Script script, Operator op) {
    return !Settings.isTez(script.conf)
        && script.lineage(op).stream().anyMatch(LOSplit.class::isInstance);
  }

  /** Pig merges no job that names a partitioner, even its default one. */
  private static void nameThePartitioner(PhysicalPlan plan, PhysicalOperator op) {
    String byDefault = HashPartitioner.class.getName();
    if (op instanceof POGlobalRearrange) {
      POGlobalRearrange shuffle = (POGlobalRearrange) op;
      shuffle.setCustomPartitioner(Objects.toString(shuffle.getCustomPartitioner(), byDefault));
    } else if (op instanceof PODistinct) {
      PODistinct distinct = (PODistinct) op;
      distinct.setCustomPartitioner(Objects.toString(distinct.getCustomPartitioner(), byDefault));
    } else if (plan.getPredecessors(op) != null) {
      plan.getPredecessors(op).forEach(input -> nameThePartitioner(plan, input));
    }
  }
}
