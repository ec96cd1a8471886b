package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.Divide;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.ExpressionOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.Mod;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POCast;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POProject;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.PORegexp;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.PORelationToExprProject;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POUserFunc;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POFilter;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POForEach;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POLimit;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POSort;
import org.jspecify.annotations.Nullable;

/** The steps of a nested block that lead from a GROUP's bag to some other bag. */
final class NestedBag {
  private NestedBag() {}

  /** The steps that end in {@code op}, in order; null if it is not made of the GROUP's bag. */
  static @Nullable List<PhysicalOperator> steps(PhysicalOperator op) {
    List<PhysicalOperator> operands = Operands.of(op);
    if (Expressions.isColumn(op)) {
      POProject column = (POProject) op;
      boolean isBag =
          !column.isProjectToEnd() && column.getColumns().get(0) == Relation.Grouping.BAG;
      return isBag ? new ArrayList<>() : null;
    }
    boolean isStep = op instanceof POProject || !(op instanceof ExpressionOperator) || isTop(op);
    List<PhysicalOperator> steps =
        isStep && operands.size() == (isTop(op) ? 3 : 1)
            ? steps(operands.get(operands.size() - 1))
            : null;
    // This one only turns the rows of a nested statement back into a bag.
    if (steps != null && !(op instanceof PORelationToExprProject)) {
      steps.add(op);
    }
    return steps;
  }

  /** Whether some steps keep only the first rows of the bag. */
  static boolean isLimited(@Nullable List<PhysicalOperator> steps) {
    return steps != null
        && steps.stream()
            .anyMatch(
                step ->
                    step instanceof POLimit
                        || isTop(step)
                        || (step instanceof POSort && ((POSort) step).getLimit() >= 0));
  }

  /** Whether a FOREACH may give the bag's rows themselves, and not only aggregates of them. */
  static boolean passesRowsOn(POForEach foreach) {
    for (PhysicalPlan item : foreach.getInputPlans()) {
      for (PhysicalOperator op : item) {
        if (isLimited(steps(op)) || steps(Operands.result(item)) != null) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether a step can neither warn nor fail, whatever its rows hold. */
  static boolean isHarmless(PhysicalOperator step) {
    List<PhysicalPlan> expressions =
        step instanceof POFilter
            ? Collections.singletonList(((POFilter) step).getPlan())
            : step instanceof POForEach
                ? ((POForEach) step).getInputPlans()
                : Collections.emptyList();
    for (PhysicalPlan expression : expressions) {
      for (PhysicalOperator op : expression) {
        if (op instanceof POCast
            || op instanceof Divide
            || op instanceof Mod
            || op instanceof POUserFunc
            || op instanceof PORegexp) {
          return false;
        }
      }
    }
    return true;
  }

  static boolean isTop(PhysicalOperator op) {
    return op instanceof POUserFunc
        && ((POUserFunc) op).getFunc().getClass() == org.apache.pig.builtin.TOP.class;
  }

  /** The columns that a projection or a nested FOREACH gives; null if the step is neither. */
  static @Nullable List<Column> projection(Expressions expressions, PhysicalOperator step)
      throws Unsupported, IOException {
    List<Column> columns = new ArrayList<>();
    if (step instanceof POProject && !((POProject) step).isProjectToEnd()) {
      for (int index : ((POProject) step).getColumns()) {
        columns.add(expressions.input.column(index));
      }
    } else if (step instanceof POForEach) {
      for (int item = 0; item < ((POForEach) step).getInputPlans().size(); item++) {
        columns.addAll(Steps.generate(expressions, (POForEach) step, item));
      }
    }
    return columns.isEmpty() ? null : columns;
  }
}
