package pigiron.translate;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.data.DataType;
import org.apache.pig.newplan.logical.expression.LogicalExpressionPlan;
import org.apache.pig.newplan.logical.relational.LOCogroup;
import org.apache.pig.newplan.logical.relational.LODistinct;
import org.apache.pig.newplan.logical.relational.LogicalRelationalOperator;
import org.apache.pig.newplan.logical.relational.LogicalSchema;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;

/** GROUP and DISTINCT. */
final class Groups {
  private Groups() {}

  /** The operators that use the relation say what is to be accumulated. */
  static Relation group(Context context, LOCogroup op, Relation input)
      throws Unsupported, IOException {
    checkNoPartitioner(op);
    List<LogicalExpressionPlan> parts = op.getExpressionPlans().get(0);
    Key key = StockShuffle.key(context, op, parts.size() > 1);
    for (LogicalExpressionPlan part : parts) {
      PhysicalPlan expression = context.scratch.of(op, part);
      byte declared = Operands.result(expression).getResultType();
      key.add(context.expressions(op, input).translate(expression), declared, false);
    }
    Relation groups = aggregate(context, op, input, key);
    Relation relation =
        groups.then(
            groups.node, Collections.singletonList(keyColumn(context.plan, groups.columns)));
    relation.grouping =
        new Relation.Grouping(op, StockShuffle.rows(context, op, parts, input), key);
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
    Key key = StockShuffle.key(context, op, input.hasSchema());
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
    return input.then(context.plan.node("aggregate", members, input.node), output.afterShuffle());
  }

  static void checkNoPartitioner(LogicalRelationalOperator op) throws Unsupported {
    if (op.getCustomPartitioner() != null) {
      throw new Unsupported("it has PARTITION BY");
    }
  }
}
