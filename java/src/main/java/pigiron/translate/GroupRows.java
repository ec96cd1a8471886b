package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POProject;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POFilter;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POForEach;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;

/**
 * A FOREACH that flattens a GROUP's bag again, perhaps after a nested FILTER, ORDER, LIMIT or TOP.
 * No bag is made: the rows are sorted by the GROUP's key and then by the nested one.
 */
final class GroupRows {
  private final Context context;
  private final Relation.Grouping grouping;
  private Expressions rows;
  private final NestedOrder order;
  private boolean isSorted;

  private GroupRows(Context context, Relation.Grouping grouping, Expressions rows) {
    this.context = context;
    this.grouping = grouping;
    this.rows = rows;
    this.order = new NestedOrder(context.plan);
  }

  /**
   * The item of a GENERATE that flattens something made of the bag, if no other item uses the bag
   * and its rows stay in their order; else -1.
   */
  static int flattenedItem(POForEach foreach) {
    List<PhysicalPlan> items = foreach.getInputPlans();
    int[] users =
        IntStream.range(0, items.size()).filter(item -> usesBag(items.get(item))).toArray();
    return users.length == 1
            && foreach.getToBeFlattened().get(users[0])
            && steps(foreach, users[0]) != null
            && Objects.requireNonNull(steps(foreach, users[0])).stream()
                .noneMatch(NestedOrder::reverses)
        ? users[0]
        : -1;
  }

  private static @Nullable List<PhysicalOperator> steps(POForEach foreach, int item) {
    return NestedBag.steps(Operands.result(foreach.getInputPlans().get(item)));
  }

  static Relation translate(
      Context context, Relation.Grouping grouping, Expressions expressions, POForEach foreach)
      throws Unsupported, IOException {
    int flattened = flattenedItem(foreach);
    GroupRows bag = new GroupRows(context, grouping, expressions.on(grouping.rows));
    for (PhysicalOperator step : Objects.requireNonNull(steps(foreach, flattened))) {
      bag.apply(step);
    }
    bag.sort();
    Relation sorted = bag.rows.input;
    Column key =
        Groups.keyColumn(context.plan, Column.map(grouping.key.columns(), Column::shuffled));
    Expressions ofKey = expressions.on(sorted.then(sorted.node, Collections.singletonList(key)));
    List<Column> columns = new ArrayList<>();
    for (int item = 0; item < foreach.getInputPlans().size(); item++) {
      if (item != flattened && !sorted.hasSchema()) {
        throw new Unsupported("it flattens rows without a schema beside other columns");
      }
      List<Column> generated =
          item == flattened ? sorted.columns : Steps.generate(ofKey, foreach, item);
      if (generated.stream().anyMatch(column -> !column.expr.isPure)) {
        throw new Unsupported("it calls a UDF once for each group, beside a FLATTEN");
      }
      columns.addAll(generated);
    }
    return Steps.project(context.plan, sorted, columns);
  }

  private static boolean usesBag(PhysicalPlan expression) {
    return expression.getRoots().stream().anyMatch(root -> NestedBag.steps(root) != null);
  }

  private void apply(PhysicalOperator step) throws Unsupported, IOException {
    if (!isSorted && order.add(rows, step)) {
      return;
    } else if (step instanceof POProject) {
      rows = rows.on(Steps.project(context.plan, rows.input, projection(step)));
    } else if (step instanceof POFilter || step instanceof POForEach) {
      // What follows an ORDER or a LIMIT must see only the rows that are left, and in their order.
      if (!order.isEmpty()) {
        sort();
      }
      rows =
          rows.on(
              step instanceof POFilter
                  ? Steps.filter(rows, (POFilter) step)
                  : Steps.project(context.plan, rows.input, projection(step)));
    } else {
      throw new Unsupported(Relation.Grouping.BAG_IS_NEEDED);
    }
  }

  private List<Column> projection(PhysicalOperator step) throws Unsupported, IOException {
    List<Column> columns = NestedBag.projection(rows, step);
    if (columns == null) {
      throw new Unsupported(Relation.Grouping.BAG_IS_NEEDED);
    }
    return columns;
  }

  private void sort() throws Unsupported {
    if (isSorted) {
      return;
    }
    PlanBuilder plan = context.plan;
    List<Column> held = new ArrayList<>(rows.input.columns);
    held.addAll(grouping.key.columns());
    Object members =
        Json.object(
            "group", grouping.key.describe(),
            "order", order.key.describe(),
            "limit", order.limit == null ? null : (Object) plan.id(order.limit),
            "columns", Column.boundary(plan, held),
            "layout", context.layout(grouping.op));
    rows = rows.on(rows.input.shuffled(plan.node("sort", members, rows.input.node)));
    isSorted = true;
  }
}
