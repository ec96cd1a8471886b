package pigiron.translate;

import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.pig.PigConfiguration;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.data.DataType;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.logical.expression.LogicalExpressionPlan;
import org.apache.pig.newplan.logical.relational.LOCogroup;
import org.apache.pig.newplan.logical.relational.LODistinct;
import org.apache.pig.newplan.logical.relational.LOFilter;
import org.apache.pig.newplan.logical.relational.LOForEach;
import org.apache.pig.newplan.logical.relational.LOSort;
import org.apache.pig.newplan.logical.relational.LogicalRelationalOperator;
import org.apache.pig.newplan.logical.relational.LogicalSchema;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;

/** GROUP and DISTINCT. */
final class Groups {
  private Groups() {}

  /** The operators that use the relation say what is to be accumulated. */
  static Relation group(Context context, LOCogroup op, Relation input) throws Unsupported, IOException {
    checkNoPartitioner(op);
    List<LogicalExpressionPlan> parts = op.getExpressionPlans().get(0);
    Key key = usesSecondarySort(context.script, op) ? new Key(context.plan, parts.size() > 1, false) : context.shuffleKey(parts.size() > 1);
    for (LogicalExpressionPlan part : parts) {
      PhysicalPlan expression = context.scratch.of(op, part);
      byte declared = Operands.result(expression).getResultType();
      key.add(context.expressions(op, input).translate(expression), declared, false);
    }
    Relation groups = aggregate(context, op, input, key);
    Relation relation = groups.then(groups.node, Collections.singletonList(keyColumn(context.plan, groups.columns)));
    relation.grouping = new Relation.Grouping(op, input, key);
    return relation;
  }

  /** The column {@code group}. */
  static Column keyColumn(PlanBuilder plan, List<Column> parts) {
    return parts.size() == 1 ? parts.get(0) : Column.tuple(plan, parts);
  }

  static Relation distinct(Context context, LODistinct op, Relation input) throws Unsupported, IOException {
    checkNoPartitioner(op);
    LogicalSchema schema = op.getSchema();
    Key key = context.shuffleKey(input.hasSchema());
    for (int i = 0; i < input.columns.size(); i++) {
      key.add(input.columns.get(i), input.hasSchema() ? schema.getField(i).type : DataType.TUPLE, false);
    }
    return aggregate(context, op, input, key);
  }

  /** A row for each key, with the key's parts as its columns. */
  private static Relation aggregate(Context context, LogicalRelationalOperator op, Relation input, Key key) throws Unsupported {
    Key output = key.grouped();
    Object members = Json.object("key", key.describe(), "outputKey", output.describe(), "layout", context.layout(op));
    return input.then(context.plan.node("aggregate", members, input.node), Column.map(output.columns(), Column::shuffled));
  }

  static void checkNoPartitioner(LogicalRelationalOperator op) throws Unsupported {
    if (op.getCustomPartitioner() != null) {
      throw new Unsupported("it has PARTITION BY");
    }
  }

  /**
   * Whether stock Pig sorts the bags in its shuffle, which then compares keys by value on any engine.
   * It does for a nested ORDER, and for a nested DISTINCT that a FILTER keeps from its combiner.
   */
  private static boolean usesSecondarySort(Script script, LOCogroup op) {
    Set<Class<?>> nested = new HashSet<>();
    for (Operator next : script.outputs(op)) {
      if (next instanceof LOForEach) {
        ((LOForEach) next).getInnerPlan().getOperators().forEachRemaining(inner -> nested.add(inner.getClass()));
      }
    }
    return !script.conf.getBoolean(PigConfiguration.PIG_EXEC_NO_SECONDARY_KEY, false)
        && (nested.contains(LOSort.class) || (nested.contains(LODistinct.class) && nested.contains(LOFilter.class)));
  }
}
