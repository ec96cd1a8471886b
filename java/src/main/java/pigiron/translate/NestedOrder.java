package pigiron.translate;

import java.io.IOException;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.ConstantExpression;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POUserFunc;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POLimit;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POSort;
import org.apache.pig.data.DataType;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Expr;
import pigiron.plan.PlanBuilder;

/** What a nested ORDER and LIMIT, or a call of TOP, ask of a GROUP's bag. */
final class NestedOrder {
  final Key key;

  /** The number of rows that are kept; null for all. */
  @Nullable Expr limit;

  /** The same if it is a constant, and otherwise -1. */
  long constantLimit = -1;

  /** TOP gives its heap as it lies, and that starts with the last row that it keeps. */
  boolean isReversed;

  NestedOrder(PlanBuilder plan) {
    // Pig compares these as it does the fields of tuples.
    key = new Key(plan, true, false);
  }

  boolean isEmpty() {
    return limit == null && key.columns().isEmpty();
  }

  /** Takes in a step on the given rows, and returns whether it was one that fits here. */
  boolean add(Expressions rows, PhysicalOperator step) throws Unsupported, IOException {
    if (step instanceof POLimit && limit == null) {
      limit(rows, ((POLimit) step).getLimit(), ((POLimit) step).getLimitPlan());
    } else if (step instanceof POSort && ((POSort) step).getMSortFunc() == null && isEmpty()) {
      POSort sort = (POSort) step;
      Sorts.addParts(key, rows, sort.getSortPlans(), sort.getMAscCols());
      if (sort.getLimit() >= 0) {
        limit(rows, sort.getLimit(), null);
      }
    } else if (NestedBag.isTop(step) && isEmpty()) {
      top(rows, (POUserFunc) step);
    } else {
      return false;
    }
    return true;
  }

  private void limit(Expressions rows, long constant, @Nullable PhysicalPlan expression)
      throws Unsupported, IOException {
    limit = Sorts.rowCount(rows, constant, expression);
    constantLimit = expression == null ? constant : -1;
  }

  /** TOP(n, column, bag) keeps the greatest values, unless it was defined with 'ASC'. */
  private void top(Expressions rows, POUserFunc call) throws Unsupported, IOException {
    String[] options = call.getFuncSpec().getCtorArgs();
    boolean isAscending =
        options != null && options.length > 0 && options[0].equalsIgnoreCase("ASC");
    key.add(rows.input.column(constant(Operands.of(call).get(1))), DataType.UNKNOWN, !isAscending);
    limit(rows, constant(Operands.of(call).get(0)), null);
    isReversed = constantLimit > 1;
  }

  /** Whether a step is a TOP that may keep several rows. */
  static boolean reverses(PhysicalOperator step) {
    PhysicalOperator rows = NestedBag.isTop(step) ? Operands.of(step).get(0) : null;
    return rows != null
        && !(rows instanceof ConstantExpression
            && Integer.valueOf(1).equals(((ConstantExpression) rows).getValue()));
  }

  private static int constant(PhysicalOperator argument) throws Unsupported {
    Object value =
        argument instanceof ConstantExpression ? ((ConstantExpression) argument).getValue() : null;
    if (!(value instanceof Integer) || (Integer) value < 0) {
      throw new Unsupported("the first arguments of TOP are not plain numbers");
    }
    return (Integer) value;
  }
}
