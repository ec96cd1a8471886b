package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.ConstantExpression;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POFilter;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POForEach;
import org.apache.pig.data.DataType;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.values.ValueEncoding;

/** FILTER and FOREACH. */
final class Steps {
  private Steps() {}

  /** Each term of an AND is a filter of its own, so that later ones see fewer rows. */
  static Relation filter(Expressions expressions, POFilter filter) throws Unsupported, IOException {
    Relation relation = expressions.input;
    PhysicalOperator leaf = filter.getPlan().getLeaves().get(0);
    if (leaf instanceof ConstantExpression
        && Boolean.TRUE.equals(((ConstantExpression) leaf).getValue())) {
      // Pig puts such a filter on each use of a relation that is used twice.
      return relation;
    }
    PlanBuilder plan = expressions.plan;
    Expr condition = condition(expressions, filter);
    for (Expr term :
        condition.is("and") && condition.isPure
            ? condition.args
            : Collections.singletonList(condition)) {
      relation = where(plan, relation, term);
    }
    relation.fields = expressions.input.fields;
    relation.grouping = relation.grouping == null ? null : relation.grouping.filtered();
    return relation;
  }

  static Relation where(PlanBuilder plan, Relation rows, Expr condition) throws Unsupported {
    return rows.then(plan.node("filter", Json.object("condition", plan.id(condition)), rows.node));
  }

  static Expr condition(Expressions expressions, POFilter filter) throws Unsupported, IOException {
    return expressions.translate(filter.getPlan()).as(expressions.plan, ValueEncoding.BOOLEAN).expr;
  }

  /**
   * A tuple, a bag or a map that only the JVM can compute is worth encoding only if {@code
   * mayEncode}.
   */
  static Relation foreach(Expressions expressions, POForEach foreach, boolean mayEncode)
      throws Unsupported, IOException {
    if (Operands.copiesWholeRow(foreach)) {
      return expressions.input;
    }
    for (int item = 0; item < foreach.getInputPlans().size(); item++) {
      PhysicalPlan expression = foreach.getInputPlans().get(item);
      boolean isEncoded =
          mayEncode
              || foreach.getToBeFlattened().get(item)
              || Casters.isStocks(Operands.result(expression));
      if (!isEncoded
          && DataType.isComplex(Operands.result(expression).getResultType())
          && !expressions.isAtHand(expression)) {
        throw new Unsupported(
            "a function gives a tuple, a bag or a map, and no JOIN, GROUP or ORDER follows that would gain from converting it");
      }
    }
    return Flattening.apply(
        expressions.plan,
        project(expressions.plan, expressions.input, items(expressions, foreach)),
        foreach);
  }

  /** A column for each item of a GENERATE, before any is flattened. */
  static List<Column> items(Expressions expressions, POForEach foreach)
      throws Unsupported, IOException {
    List<Column> items = new ArrayList<>();
    for (PhysicalPlan item : foreach.getInputPlans()) {
      items.add(expressions.translate(item));
    }
    return items;
  }

  /**
   * Makes expressions the columns. Those with effects are computed at once, and the rest when
   * needed.
   */
  static Relation project(PlanBuilder plan, Relation input, List<Column> given) throws Unsupported {
    List<Column> columns = Column.map(given, column -> column.defined(plan));
    List<Expr> effects = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      if (!given.get(i).expr.isPure) {
        effects.add(columns.get(i).expr);
      }
    }
    return input.then(
        effects.isEmpty()
            ? input.node
            : plan.node("compute", Json.object("values", plan.ids(effects)), input.node),
        columns);
  }
}
