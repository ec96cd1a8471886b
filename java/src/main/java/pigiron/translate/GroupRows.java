package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POProject;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POFilter;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POForEach;
import org.apache.pig.data.DataType;
import org.apache.pig.newplan.Operator;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;

/**
 * A FOREACH that flattens a GROUP's bag again, perhaps after a nested FILTER, ORDER, LIMIT or TOP.
 * No bag is made: the rows are sorted by the GROUP's key and then by the nested one.
 */
final class GroupRows {
  private final Context context;
  private final Grouping grouping;
  private Expressions rows;
  private final NestedOrder order;
  private boolean isSorted;

  private GroupRows(Context context, Grouping grouping, Expressions rows) {
    this.context = context;
    this.grouping = grouping;
    this.rows = rows;
    this.order = new NestedOrder(context.plan);
  }

  /** The rows of a FOREACH over the groups; null if it needs their bags. */
  static @Nullable Relation translate(
      Context context, Grouping grouping, Operator foreach, Relation groups) throws IOException {
    try {
      Expressions expressions = context.expressions(foreach, groups);
      return flatten(context, grouping, expressions, (POForEach) context.scratch.of(foreach));
    } catch (Unsupported needsBags) {
      return null;
    }
  }

  /** Throws unless just one item uses the bag, and flattens its rows in their order. */
  private static Relation flatten(
      Context context, Grouping grouping, Expressions expressions, POForEach foreach)
      throws Unsupported, IOException {
    List<PhysicalPlan> plans = foreach.getInputPlans();
    int[] users =
        IntStream.range(0, plans.size()).filter(item -> usesBag(plans.get(item))).toArray();
    NestedBag bag = users.length == 1 ? NestedBag.of(Operands.result(plans.get(users[0]))) : null;
    if (bag == null || !foreach.getToBeFlattened().get(users[0])) {
      throw new Unsupported("it does more than flatten the bag");
    }
    GroupRows own = new GroupRows(context, grouping, expressions.on(grouping.inputs.get(0)));
    for (PhysicalOperator step : bag.steps) {
      own.apply(step);
    }
    own.sort();
    PlanBuilder plan = context.plan;
    Relation sorted = own.rows.input;
    if (plans.size() == 1) {
      return sorted;
    }
    Column key = grouping.key.asGroup(grouping.key.afterShuffle());
    Expressions ofKey = expressions.on(sorted.then(sorted.node, Collections.singletonList(key)));
    List<Column> items = new ArrayList<>();
    for (int item = 0; item < plans.size(); item++) {
      Column column = item == users[0] ? sorted.tuple() : ofKey.translate(plans.get(item));
      boolean givesOneRow =
          !foreach.getToBeFlattened().get(item)
              || column.shape.type == DataType.TUPLE
              || Flattening.isScalar(column.shape);
      if (!column.expr.isPure || !givesOneRow) {
        throw new Unsupported("something else must be computed once for each group");
      }
      items.add(column);
    }
    return Flattening.apply(plan, Steps.project(plan, sorted, items), foreach);
  }

  private static boolean usesBag(PhysicalPlan expression) {
    return expression.getRoots().stream().anyMatch(root -> NestedBag.of(root) != null);
  }

  private void apply(PhysicalOperator step) throws Unsupported, IOException {
    if (!isSorted && order.add(rows, step)) {
      return;
    } else if (!(step instanceof POProject) && !order.isEmpty()) {
      // What follows an ORDER or a LIMIT must see only the rows that are left, and in their order.
      sort();
    }
    rows =
        rows.on(
            step instanceof POFilter
                ? Steps.filter(rows, (POFilter) step)
                : Steps.project(context.plan, rows.input, NestedBag.projection(rows, step)));
  }

  private void sort() throws Unsupported, IOException {
    if (order.isReversed) {
      throw new Unsupported("TOP gives its rows from the last to the first");
    } else if (isSorted) {
      return;
    }
    PlanBuilder plan = context.plan;
    List<Column> held = new ArrayList<>(rows.input.columns);
    held.addAll(grouping.key.columns());
    Map<String, @Nullable Object> members =
        Json.object(
            "group", grouping.key.describe(),
            "order", order.key.describe(),
            "limit", order.limit == null ? null : (Object) plan.id(order.limit),
            "columns", Column.boundary(plan, held));
    rows = rows.on(Sorts.sort(context, grouping.op, rows.input, members));
    isSorted = true;
  }
}
