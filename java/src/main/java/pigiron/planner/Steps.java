package pigiron.planner;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.ConstantExpression;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POAnd;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POProject;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POFilter;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POForEach;
import pigiron.plan.Expr;
import pigiron.plan.Node;
import pigiron.rows.Form;
import pigiron.rows.Routine;

/** FILTER and FOREACH. */
final class Steps {
  private Steps() {}

  /** Each term of an AND is a filter of its own, so that later ones see fewer rows. */
  static Relation filter(Expressions expressions, POFilter filter) throws Unsupported, IOException {
    Relation input = expressions.input;
    PhysicalOperator leaf = filter.getPlan().getLeaves().get(0);
    if (leaf instanceof ConstantExpression
        && Boolean.TRUE.equals(((ConstantExpression) leaf).getValue())) {
      // Pig puts such a filter on each use of a relation that is used twice.
      return input.then(input.node, input.columns);
    }
    Expr condition = expressions.translate(filter.getPlan()).as(Form.BOOLEAN).expr;
    boolean isAnd = leaf instanceof POAnd && condition.routine == null;
    Node node = input.node;
    for (Expr term :
        isAnd && isPure(condition) ? condition.args : Collections.singletonList(condition)) {
      node = Node.Step.filter(node, term.asValue());
    }
    return checked(input.then(node, input.columns));
  }

  /** Values of Pig's other types are worth encoding only on their way into a join. */
  static Relation foreach(Expressions expressions, POForEach foreach, boolean feedsJoin)
      throws Unsupported, IOException {
    Relation input = expressions.input;
    List<PhysicalPlan> plans = foreach.getInputPlans();
    PhysicalOperator first = plans.get(0).getLeaves().get(0);
    if (plans.size() == 1 && Expressions.isColumn(first) && ((POProject) first).isStar()) {
      return input.then(input.node, input.columns);
    } else if (foreach.getToBeFlattened().contains(true)) {
      throw new Unsupported("it flattens");
    }
    List<Column> columns = new ArrayList<>();
    List<Expr> effects = new ArrayList<>();
    for (PhysicalPlan plan : plans) {
      Column column = expressions.translate(plan);
      if (column.expr.routine != null && !column.form().isNative() && !feedsJoin) {
        throw new Unsupported("it computes a value that has no native form");
      }
      columns.add(new Column(column.expr.asValue(), column.encoding));
      if (!isPure(column.expr)) {
        effects.add(column.expr);
      }
    }
    Relation output =
        input.then(
            effects.isEmpty() ? input.node : Node.Step.compute(input.node, effects), columns);
    output.fields = null;
    return checked(output);
  }

  private static boolean isPure(Expr expr) {
    return (expr.routine == null || ((Routine) expr.routine).isPure)
        && expr.args.stream().allMatch(arg -> isPure(arg));
  }

  static Relation checked(Relation relation) throws Unsupported {
    if (Math.max(relation.node.stage().size(), relation.node.depth()) > Expressions.DEEPEST) {
      throw new Unsupported("its plan would have more than " + Expressions.DEEPEST + " steps");
    }
    return relation;
  }
}
