package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.Divide;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.ExpressionOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.Mod;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POCast;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POMapLookUp;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POProject;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.PORegexp;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.PORelationToExprProject;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POUserFunc;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.PODistinct;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POFilter;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POForEach;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POLimit;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POSort;
import org.jspecify.annotations.Nullable;

/** The steps of a nested block that lead from one of a GROUP's bags to some other bag. */
final class NestedBag {
  /** A LIMIT of more rows than this is not worth applying before the shuffle. */
  private static final int MOST_KEPT_ROWS = 10_000;

  /** The GROUP's input whose bag they start from. */
  final int input;

  final List<PhysicalOperator> steps = new ArrayList<>();

  /**
   * A letter for each step: Filter, Projection, Generate, Distinct, Sort, Limit by a small
   * constant, Top, or X for any other. A letter in lower case calls a user's function.
   */
  private String kinds = "";

  private NestedBag(int input) {
    this.input = input;
  }

  /** The steps that end in {@code op}; null if it is not made of one of the GROUP's bags. */
  static @Nullable NestedBag of(PhysicalOperator op) {
    List<PhysicalOperator> operands = Operands.of(op);
    if (Expressions.isColumn(op)) {
      POProject column = (POProject) op;
      return column.isProjectToEnd() || column.getColumns().get(0) == 0
          ? null
          : new NestedBag(column.getColumns().get(0) - 1);
    }
    boolean isStep = op instanceof POProject || !(op instanceof ExpressionOperator) || isTop(op);
    NestedBag bag =
        isStep && operands.size() == (isTop(op) ? 3 : 1)
            ? of(operands.get(operands.size() - 1))
            : null;
    // This one only turns the rows of a nested statement back into a bag.
    if (bag != null && !(op instanceof PORelationToExprProject)) {
      bag.steps.add(op);
      boolean callsUdf =
          expressions(op)
              .anyMatch(part -> part instanceof POUserFunc && !Callbacks.isPure((POUserFunc) part));
      bag.kinds += callsUdf ? kind(op).toLowerCase(Locale.ROOT) : kind(op);
    }
    return bag;
  }

  private static String kind(PhysicalOperator step) {
    if (step instanceof POProject) {
      return ((POProject) step).isProjectToEnd() ? "X" : "P";
    } else if (step instanceof POForEach) {
      POForEach foreach = (POForEach) step;
      return foreach.getToBeFlattened().contains(true) || Operands.copiesWholeRow(foreach)
          ? "X"
          : "G";
    } else if (step instanceof POSort) {
      POSort sort = (POSort) step;
      return sort.getMSortFunc() != null
          ? "X"
          : sort.getLimit() < 0 ? "S" : "S" + limitKind(sort.getLimit());
    } else if (step instanceof POLimit) {
      return ((POLimit) step).getLimitPlan() == null ? limitKind(((POLimit) step).getLimit()) : "X";
    } else if (isTop(step)) {
      boolean isPlain =
          NestedOrder.constant(step, 1) >= 0
              && limitKind(NestedOrder.constant(step, 0)).equals("L");
      return isPlain ? "T" : "X";
    }
    return step instanceof POFilter ? "F" : step instanceof PODistinct ? "D" : "X";
  }

  private static String limitKind(long rows) {
    return rows >= 0 && rows <= MOST_KEPT_ROWS ? "L" : "X";
  }

  /** Whether the steps keep only a few first rows. */
  boolean isBounded() {
    return kinds.matches("[FfPGg]*(S?L|T)P*");
  }

  /** Whether an aggregate can take the rows one by one. After a DISTINCT it sees some twice. */
  boolean isStreamed() {
    return kinds.matches("[FfPGg]*(S[FfPGg]*|D[FPG]*)?");
  }

  boolean isProjection() {
    return kinds.matches("P*");
  }

  boolean isSorted() {
    return kinds.contains("S");
  }

  /** Whether no step can warn or fail, whatever its rows hold. */
  boolean isHarmless() {
    return steps.stream()
        .flatMap(NestedBag::expressions)
        .noneMatch(op ->
            op instanceof POCast
                || op instanceof Divide
                || op instanceof Mod
                || op instanceof POUserFunc
                || op instanceof PORegexp
                || op instanceof POMapLookUp);
  }

  private static Stream<PhysicalOperator> expressions(PhysicalOperator step) {
    List<PhysicalPlan> plans =
        step instanceof POFilter
            ? Collections.singletonList(((POFilter) step).getPlan())
            : step instanceof POForEach
                ? ((POForEach) step).getInputPlans()
                : Collections.emptyList();
    return plans.stream().flatMap(plan -> StreamSupport.stream(plan.spliterator(), false));
  }

  static boolean isTop(PhysicalOperator op) {
    return op instanceof POUserFunc && Callbacks.builtInName((POUserFunc) op).equals("TOP");
  }

  /** The columns that a projection gives, or a nested FOREACH that flattens nothing. */
  static List<Column> projection(Expressions expressions, PhysicalOperator step)
      throws Unsupported, IOException {
    if (step instanceof POProject && !((POProject) step).isProjectToEnd()) {
      return ((POProject) step)
          .getColumns().stream().map(expressions.input::column).collect(Collectors.toList());
    } else if (step instanceof POForEach && kind(step).equals("G")) {
      return Steps.items(expressions, (POForEach) step);
    }
    throw new Unsupported("its nested block needs each bag whole");
  }
}
