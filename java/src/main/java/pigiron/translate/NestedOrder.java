package pigiron.translate;

import java.io.IOException;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.ConstantExpression;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POUserFunc;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POLimit;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POSort;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Expr;
import pigiron.plan.PlanBuilder;

/** What a nested ORDER and LIMIT, or a call of TOP, ask of a GROUP's bag. */
final class NestedOrder {
  Key key;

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
      key = key(rows, sort);
      if (sort.getLimit() >= 0) {
        limit(rows, sort.getLimit(), null);
      }
    } else if (NestedBag.isTop(step)
        && isEmpty()
        && constant(step, 0) >= 0
        && constant(step, 1) >= 0) {
      top(rows, (POUserFunc) step);
    } else {
      return false;
    }
    return true;
  }

  static Key key(Expressions rows, POSort sort) throws Unsupported, IOException {
    Key key = new Key(rows.plan, true, false);
    for (int i = 0; i < sort.getSortPlans().size(); i++) {
      key.add(Sorts.part(rows, sort.getSortPlans().get(i)), !sort.getMAscCols().get(i));
    }
    return key;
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
    key.add(rows.input.column(constant(call, 1)), !isAscending);
    limit(rows, constant(call, 0), null);
    isReversed = constantLimit > 1;
  }

  /** One of the first arguments of TOP, or -1 if that is not a plain number. */
  static int constant(PhysicalOperator call, int index) {
    PhysicalOperator argument = Operands.of(call).get(index);
    Object value =
        argument instanceof ConstantExpression ? ((ConstantExpression) argument).getValue() : null;
    return value instanceof Integer ? (Integer) value : -1;
  }
}
