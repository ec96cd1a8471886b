package pigiron.translate;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.apache.pig.PigConfiguration;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POForEach;
import org.apache.pig.backend.hadoop.executionengine.util.CombinerOptimizerUtil;
import org.apache.pig.backend.hadoop.executionengine.util.SecondaryKeyOptimizerUtil;
import org.apache.pig.data.DataType;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.logical.expression.LogicalExpressionPlan;
import org.apache.pig.newplan.logical.relational.LOCogroup;
import org.apache.pig.newplan.logical.relational.LODistinct;
import org.apache.pig.newplan.logical.relational.LOFilter;
import org.apache.pig.newplan.logical.relational.LOForEach;
import org.apache.pig.newplan.logical.relational.LogicalRelationalOperator;
import org.apache.pig.newplan.logical.relational.LogicalSchema;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.settings.Settings;

/** GROUP and DISTINCT. */
final class Groups {
  private Groups() {}

  /** The operators that use the relation say what is to be accumulated. */
  static Relation group(Context context, LOCogroup op, Relation input)
      throws Unsupported, IOException {
    checkNoPartitioner(op);
    List<LogicalExpressionPlan> parts = op.getExpressionPlans().get(0);
    Key key =
        usesSecondarySort(context, op)
            ? new Key(context.plan, parts.size() > 1, false)
            : context.shuffleKey(parts.size() > 1);
    for (LogicalExpressionPlan part : parts) {
      PhysicalPlan expression = context.scratch.of(op, part);
      byte declared = Operands.result(expression).getResultType();
      key.add(context.expressions(op, input).translate(expression), declared, false);
    }
    Relation groups = aggregate(context, op, input, key);
    Relation relation =
        groups.then(
            groups.node, Collections.singletonList(keyColumn(context.plan, groups.columns)));
    relation.grouping = new Relation.Grouping(op, input, key);
    return relation;
  }

  /** The column {@code group}. */
  static Column keyColumn(PlanBuilder plan, List<Column> parts) {
    return parts.size() == 1 ? parts.get(0) : Column.tuple(plan, parts);
  }

  static Relation distinct(Context context, LODistinct op, Relation input)
      throws Unsupported, IOException {
    checkNoPartitioner(op);
    LogicalSchema schema = op.getSchema();
    Key key = context.shuffleKey(input.hasSchema());
    for (int i = 0; i < input.columns.size(); i++) {
      key.add(
          input.columns.get(i),
          input.hasSchema() ? schema.getField(i).type : DataType.TUPLE,
          false);
    }
    return aggregate(context, op, input, key);
  }

  /** A row for each key, with the key's parts as its columns. */
  private static Relation aggregate(
      Context context, LogicalRelationalOperator op, Relation input, Key key) throws Unsupported {
    Key output = key.grouped();
    Object members =
        Json.object(
            "key", key.describe(), "outputKey", output.describe(), "layout", context.layout(op));
    return input.then(
        context.plan.node("aggregate", members, input.node),
        Column.map(output.columns(), Column::shuffled));
  }

  static void checkNoPartitioner(LogicalRelationalOperator op) throws Unsupported {
    if (op.getCustomPartitioner() != null) {
      throw new Unsupported("it has PARTITION BY");
    }
  }

  /**
   * Whether stock Pig would sort the bags in its shuffle, which then compares keys by value on
   * MapReduce too. Pig's own rules decide, on a translation that is made only for them.
   */
  private static boolean usesSecondarySort(Context context, LOCogroup op) throws IOException {
    Script script = context.script;
    Predicate<Operator> isFilter = LOFilter.class::isInstance;
    Operator user =
        Script.reachable(op, script::outputs, isFilter).stream()
            .filter(isFilter.negate())
            .findFirst()
            .orElse(op);
    if (Settings.isTez(script.conf)
        || !(user instanceof LOForEach)
        || script.conf.getBoolean(PigConfiguration.PIG_EXEC_NO_SECONDARY_KEY, false)) {
      return false;
    }
    POForEach foreach = (POForEach) context.scratch.of(user);
    boolean mayCombine =
        op.equals(script.input(user))
            && !script.conf.getBoolean(PigConfiguration.PIG_EXEC_NO_COMBINER, false);
    if (mayCombine && CombinerOptimizerUtil.findAlgebraicOps(foreach.getInputPlans()) != null) {
      return false;
    }
    PhysicalOperator packer = context.scratch.of(op);
    PhysicalPlan reducer = Operands.planOf(packer);
    reducer.addAsLeaf(foreach);
    PhysicalOperator rearrange = Operands.of(Operands.of(packer).get(0)).get(0);
    SecondaryKeyOptimizerUtil.SecondaryKeyOptimizerInfo outcome =
        new SecondaryKeyOptimizerUtil().applySecondaryKeySort(Operands.planOf(rearrange), reducer);
    return outcome != null && outcome.isUseSecondaryKey();
  }
}
