package pigiron.planner;

import java.util.Arrays;
import java.util.Objects;
import org.apache.hadoop.mapreduce.lib.partition.HashPartitioner;
import org.apache.pig.LoadFunc;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.PODistinct;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POGlobalRearrange;
import org.apache.pig.newplan.logical.relational.LOSplit;
import pigiron.settings.Settings;

/**
 * Pig 0.17 on MapReduce merges the reducers that follow a SPLIT, and then drains only one tuple of
 * each when the input ends (PIG-4548). That would lose the last batch of rows for a stage.
 */
final class MergedReducers {
  private static final boolean IS_OLD_PIG =
      Arrays.stream(LoadFunc.class.getMethods())
          .noneMatch(method -> method.getName().equals("addCredentials"));

  private MergedReducers() {}

  /** Keeps the reducers that give {@code rows} to themselves. */
  static void prevent(
      Script script, PigRows.Source source, PhysicalPlan plan, PhysicalOperator rows) {
    if (IS_OLD_PIG
        && !Settings.isTez(script.conf)
        && script.lineage(source.op).stream().anyMatch(LOSplit.class::isInstance)) {
      nameThePartitioner(plan, rows);
    }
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
