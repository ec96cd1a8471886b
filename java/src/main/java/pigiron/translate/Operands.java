package pigiron.translate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.BinaryExpressionOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.ConstantExpression;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.ExpressionOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POAnd;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POBinCond;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.PONot;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POOr;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POProject;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POUserFunc;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.UnaryExpressionOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POFilter;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POForEach;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POSort;
import org.apache.pig.data.DataType;
import org.apache.pig.impl.builtin.IdentityColumn;
import org.apache.pig.impl.plan.OperatorKey;
import org.apache.pig.impl.plan.PlanException;
import org.jspecify.annotations.Nullable;

/** The operands of Pig's physical expressions, which each kind keeps in its own way. */
public final class Operands {
  private Operands() {}

  static List<PhysicalOperator> of(PhysicalOperator op) {
    if (op instanceof BinaryExpressionOperator) {
      return Arrays.asList(
          ((BinaryExpressionOperator) op).getLhs(), ((BinaryExpressionOperator) op).getRhs());
    } else if (op instanceof POBinCond) {
      return Arrays.asList(
          ((POBinCond) op).getCond(), ((POBinCond) op).getLhs(), ((POBinCond) op).getRhs());
    }
    return op.getInputs() == null ? Collections.emptyList() : new ArrayList<>(op.getInputs());
  }

  /** The same, but all the terms of a chain of ANDs or of ORs, which a long IN list is. */
  static List<PhysicalOperator> flattened(PhysicalOperator op) {
    if (!(op instanceof POAnd || op instanceof POOr)) {
      return of(op);
    }
    List<PhysicalOperator> terms = new ArrayList<>();
    for (PhysicalOperator operand : of(op)) {
      terms.addAll(
          operand.getClass() == op.getClass()
              ? flattened(operand)
              : Collections.singleton(operand));
    }
    return terms;
  }

  /** The operator that gives an expression's value. */
  static PhysicalOperator result(PhysicalPlan expression) {
    PhysicalOperator leaf = expression.getLeaves().get(0);
    // Pig wraps a column in this when a GENERATE has it twice.
    boolean isCopy =
        leaf instanceof POUserFunc && ((POUserFunc) leaf).getFunc() instanceof IdentityColumn;
    return isCopy ? of(leaf).get(0) : leaf;
  }

  /** What the copies of one nested statement have in common; null for any other operator. */
  static @Nullable String statement(PhysicalOperator op) {
    if (op instanceof ExpressionOperator
        || op.getAlias() == null
        || op.getOriginalLocations().isEmpty()) {
      return null;
    }
    // Pig may move a LIMIT into the ORDER before it.
    long limit = op instanceof POSort ? ((POSort) op).getLimit() : -1;
    return op.getClass().getName()
        + op.getOriginalLocations()
        + limit
        + of(op).stream().map(Operands::statement).collect(Collectors.toList());
  }

  /** Whether this is {@code GENERATE *} of rows without a schema. */
  static boolean copiesWholeRow(POForEach foreach) {
    PhysicalOperator first = result(foreach.getInputPlans().get(0));
    return foreach.getInputPlans().size() == 1
        && first instanceof POProject
        && of(first).isEmpty()
        && ((POProject) first).isStar();
  }

  /** Adds an operator to a plan that has its new operands. */
  static void rewire(PhysicalPlan plan, PhysicalOperator op, List<PhysicalOperator> operands)
      throws PlanException {
    plan.add(op);
    for (PhysicalOperator operand : operands) {
      plan.connect(operand, op);
    }
    if (op instanceof BinaryExpressionOperator) {
      ((BinaryExpressionOperator) op).setLhs((ExpressionOperator) operands.get(0));
      ((BinaryExpressionOperator) op).setRhs((ExpressionOperator) operands.get(1));
    } else if (op instanceof UnaryExpressionOperator) {
      ((UnaryExpressionOperator) op).setExpr((ExpressionOperator) operands.get(0));
    } else if (op instanceof POBinCond) {
      ((POBinCond) op).setCond((ExpressionOperator) operands.get(0));
      ((POBinCond) op).setLhs((ExpressionOperator) operands.get(1));
      ((POBinCond) op).setRhs((ExpressionOperator) operands.get(2));
    }
  }

  public static OperatorKey newKey() {
    return OperatorKey.genOpKey("scope");
  }

  public static PhysicalPlan planOf(PhysicalOperator op) {
    PhysicalPlan plan = new PhysicalPlan();
    plan.add(op);
    return plan;
  }

  /** A filter that every row passes. Pig would drop one by the constant true. */
  public static POFilter passThrough() throws PlanException {
    ConstantExpression no = new ConstantExpression(newKey());
    no.setValue(false);
    no.setResultType(DataType.BOOLEAN);
    PONot yes = new PONot(newKey());
    yes.setResultType(DataType.BOOLEAN);
    PhysicalPlan condition = planOf(no);
    rewire(condition, yes, Collections.singletonList(no));
    POFilter filter = new POFilter(newKey());
    filter.setPlan(condition);
    filter.setResultType(DataType.BAG);
    return filter;
  }

  public static POProject projection(int column, byte type) {
    POProject projection = new POProject(newKey(), -1, column);
    projection.setResultType(type);
    return projection;
  }
}
