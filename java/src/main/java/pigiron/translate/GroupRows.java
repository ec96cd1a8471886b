package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.ConstantExpression;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POProject;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POUserFunc;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POFilter;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POForEach;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POLimit;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POSort;
import org.apache.pig.data.DataType;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.values.Type;

/**
 * A FOREACH that flattens a GROUP's bag again, perhaps after a nested FILTER, ORDER, LIMIT or TOP. No
 * bag is made: the rows are sorted by the GROUP's key and then by the nested one.
 */
final class GroupRows {
  private final Context context;
  private final Relation.Grouping grouping;
  private Expressions rows;
  private final Key order;
  private @Nullable Expr limit;
  private boolean isSorted;

  private GroupRows(Context context, Relation.Grouping grouping, Expressions rows) {
    this.context = context;
    this.grouping = grouping;
    this.rows = rows;
    this.order = new Key(context.plan, true, false);
  }

  /** The item of a GENERATE that flattens something made of the bag, or -1. */
  static int flattenedItem(POForEach foreach) {
    return IntStream.range(0, foreach.getInputPlans().size())
        .filter(item -> foreach.getToBeFlattened().get(item) && steps(foreach, item) != null)
        .findFirst()
        .orElse(-1);
  }

  private static @Nullable List<PhysicalOperator> steps(POForEach foreach, int item) {
    return NestedBag.steps(Operands.result(foreach.getInputPlans().get(item)));
  }

  static Relation translate(Context context, Relation.Grouping grouping, Expressions expressions, POForEach foreach) throws Unsupported, IOException {
    int flattened = flattenedItem(foreach);
    GroupRows bag = new GroupRows(context, grouping, expressions.on(grouping.rows));
    for (PhysicalOperator step : Objects.requireNonNull(steps(foreach, flattened))) {
      bag.apply(step);
    }
    bag.sort();
    Relation sorted = bag.rows.input;
    Column key = Groups.keyColumn(context.plan, Column.map(grouping.key.columns(), Column::shuffled));
    // The other items may use the key, but would each need the whole bag for anything else.
    Expressions ofKey = expressions.on(sorted.then(sorted.node, Collections.singletonList(key)));
    List<Column> columns = new ArrayList<>();
    for (int item = 0; item < foreach.getInputPlans().size(); item++) {
      if (item != flattened && (!sorted.hasSchema() || usesBag(foreach.getInputPlans().get(item)))) {
        throw new Unsupported(Relation.Grouping.BAG_IS_NEEDED);
      }
      List<Column> generated = item == flattened ? sorted.columns : Steps.generate(ofKey, foreach, item);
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
    if (step instanceof POLimit && limit == null && !isSorted) {
      POLimit nested = (POLimit) step;
      limit = Sorts.rowCount(rows, nested.getLimit(), nested.getLimitPlan());
    } else if (step instanceof POSort && ((POSort) step).getMSortFunc() == null && isUnordered()) {
      POSort sort = (POSort) step;
      Sorts.addParts(order, rows, sort.getSortPlans(), sort.getMAscCols());
      limit = sort.getLimit() < 0 ? null : Expr.integer(Type.LONG, sort.getLimit());
    } else if (NestedBag.isTop(step) && isUnordered()) {
      top((POUserFunc) step);
    } else if (step instanceof POProject) {
      rows = rows.on(Steps.project(context.plan, rows.input, projection(step)));
    } else if (step instanceof POFilter || step instanceof POForEach) {
      // What follows an ORDER or a LIMIT must see only the rows that are left, and in their order.
      if (!isUnordered()) {
        sort();
      }
      rows = rows.on(step instanceof POFilter ? Steps.filter(rows, (POFilter) step) : Steps.project(context.plan, rows.input, projection(step)));
    } else {
      throw new Unsupported(Relation.Grouping.BAG_IS_NEEDED);
    }
  }

  private boolean isUnordered() {
    return !isSorted && limit == null && order.columns().isEmpty();
  }

  private List<Column> projection(PhysicalOperator step) throws Unsupported, IOException {
    List<Column> columns = NestedBag.projection(rows, step);
    if (columns == null) {
      throw new Unsupported(Relation.Grouping.BAG_IS_NEEDED);
    }
    return columns;
  }

  /** TOP(n, column, bag) keeps the greatest values, unless it was defined with 'ASC'. */
  private void top(POUserFunc call) throws Unsupported, IOException {
    List<PhysicalOperator> arguments = Operands.of(call);
    if (!(arguments.get(0) instanceof ConstantExpression && arguments.get(1) instanceof ConstantExpression)) {
      throw new Unsupported("the first arguments of TOP are not constants");
    }
    String[] options = call.getFuncSpec().getCtorArgs();
    boolean isAscending = options != null && options.length > 0 && options[0].equalsIgnoreCase("ASC");
    order.add(rows.input.column((Integer) ((ConstantExpression) arguments.get(1)).getValue()), DataType.UNKNOWN, !isAscending);
    limit = rows.translate(arguments.get(0)).expr;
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
            "order", order.describe(),
            "limit", limit == null ? null : (Object) plan.id(limit),
            "columns", Column.boundary(plan, held),
            "layout", context.layout(grouping.op));
    rows = rows.on(rows.input.shuffled(plan.node("sort", members, rows.input.node)));
    isSorted = true;
  }
}
