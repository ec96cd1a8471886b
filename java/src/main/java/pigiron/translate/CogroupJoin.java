package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POProject;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POForEach;
import org.apache.pig.newplan.logical.relational.LOCogroup;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.values.ValueEncoding;

/**
 * A COGROUP whose bags are only flattened side by side, which is an inner join. As one, it makes no
 * bags, and a small input can be replicated.
 */
final class CogroupJoin {
  private CogroupJoin() {}

  /** Throws unless each item is the key or flattens the next bag, perhaps after a projection. */
  static Relation translate(Context context, Grouping grouping, POForEach foreach)
      throws Unsupported, IOException {
    LOCogroup op = grouping.op;
    List<Key> keys = Joins.keys(context, op, op.getExpressionPlans()::get, grouping.inputs);
    if (!Column.encodings(keys.get(0).columns()).stream().allMatch(ValueEncoding::isSimple)) {
      throw new Unsupported("a join compares such keys by other rules");
    }
    PlanBuilder plan = context.plan;
    List<Object> sides = new ArrayList<>();
    List<Column> items = new ArrayList<>();
    for (int item = 0; item < foreach.getInputPlans().size(); item++) {
      PhysicalOperator result = Operands.result(foreach.getInputPlans().get(item));
      NestedBag bag = NestedBag.of(result);
      if (bag == null && Expressions.isColumn(result) && !((POProject) result).isProjectToEnd()) {
        items.add(
            grouping.key.asGroup(
                Column.map(keys.get(0).columns(), part -> part.with(plan.carried(0, part.expr)))));
        continue;
      } else if (bag == null
          || bag.input != sides.size()
          || !foreach.getToBeFlattened().get(item)
          || !bag.isProjection()) {
        throw new Unsupported("it does more than flatten the bags");
      }
      Relation rows = grouping.inputs.get(bag.input);
      for (PhysicalOperator step : bag.steps) {
        rows = Steps.project(plan, rows, NestedBag.projection(context.expressions(op, rows), step));
      }
      items.add(
          Column.concatenation(
              Collections.singletonList(Joins.carried(plan, bag.input, rows, 0, true))));
      sides.add(Joins.side(context, op, bag.input, keys.get(bag.input), false));
    }
    if (sides.size() < grouping.inputs.size()) {
      throw new Unsupported("it does not flatten every bag");
    }
    Relation joined =
        Joins.join(
            context,
            op,
            Json.object("asked", "plain", "sides", sides),
            grouping.inputs,
            Collections.singletonList(Column.tuple(items)));
    return Flattening.apply(plan, Steps.project(plan, joined, items), foreach);
  }
}
