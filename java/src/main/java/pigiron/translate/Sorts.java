package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POProject;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.newplan.logical.expression.LogicalExpressionPlan;
import org.apache.pig.newplan.logical.relational.LOLimit;
import org.apache.pig.newplan.logical.relational.LORank;
import org.apache.pig.newplan.logical.relational.LOSort;
import org.apache.pig.newplan.logical.relational.LogicalRelationalOperator;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.values.Type;
import pigiron.values.ValueEncoding;

/** ORDER, LIMIT and RANK. */
final class Sorts {
  private Sorts() {}

  static Relation order(Context context, LOSort op, Relation input)
      throws Unsupported, IOException {
    if (op.getUserFunc() != null) {
      throw new Unsupported("it has a comparator of its own");
    }
    PlanBuilder plan = context.plan;
    Relation rows = StockShuffle.rows(context, op, op.getSortColPlans(), input);
    Object members =
        Json.object(
            "order",
                key(context, op, input, op.getSortColPlans(), op.getAscendingCols()).describe(),
            "limit",
                op.getLimit() < 0 ? null : (Object) plan.id(Expr.integer(Type.LONG, op.getLimit())),
            "columns", Column.boundary(plan, rows.columns),
            "layout", context.layout(op));
    return rows.shuffled(plan.node("sort", members, input.node));
  }

  static Relation limit(Context context, LOLimit op, Relation input)
      throws Unsupported, IOException {
    PlanBuilder plan = context.plan;
    PhysicalPlan expression =
        op.getLimitPlan() == null ? null : context.scratch.of(op, op.getLimitPlan());
    Expr rows = rowCount(context.expressions(op, input), op.getLimit(), expression);
    Object members =
        Json.object("rows", plan.id(rows), "columns", Column.boundary(plan, input.columns));
    return input.shuffled(plan.node("limit", members, input.node));
  }

  /** A LIMIT's number: a constant, or if that is negative an expression of scalars. */
  static Expr rowCount(Expressions expressions, long constant, @Nullable PhysicalPlan expression)
      throws Unsupported, IOException {
    if (expression == null) {
      return Expr.integer(Type.LONG, constant);
    } else if (expression.getRoots().stream().anyMatch(Expressions::isColumn)) {
      throw new Unsupported("a LIMIT's number depends on the row");
    }
    ValueEncoding declared = ValueEncoding.of(Operands.result(expression).getResultType());
    if (declared != ValueEncoding.INT && declared != ValueEncoding.LONG) {
      throw new Unsupported("a LIMIT's number is no int or long");
    }
    return expressions.translate(expression).as(expressions.plan, declared).expr;
  }

  static Relation rank(Context context, LORank op, Relation input) throws Unsupported, IOException {
    PlanBuilder plan = context.plan;
    List<LogicalExpressionPlan> parts =
        op.isRowNumber() ? Collections.emptyList() : op.getRankColPlans();
    Key key = key(context, op, input, parts, op.getAscendingCol());
    Relation rows = StockShuffle.rows(context, op, parts, input);
    Object columns = Column.boundary(plan, rows.columns);
    int node = input.node;
    if (!op.isRowNumber()) {
      Object members =
          Json.object(
              "order",
              key.describe(),
              "columns",
              columns,
              "layout",
              context.layout(op),
              "keepsTiesTogether",
              true);
      node = plan.node("sort", members, node);
    }
    Expr rank = plan.given(Type.LONG);
    Object members =
        Json.object(
            "key",
            key.describe(),
            "isDense",
            op.isDenseRank(),
            "output",
            plan.id(rank),
            "columns",
            columns,
            "layout",
            context.layout(op));
    List<Column> ranked = Column.map(rows.columns, Column::shuffled);
    ranked.add(0, new Column(rank, ValueEncoding.LONG));
    return input.then(
        plan.node("rank", members, node),
        input.hasSchema() ? ranked : Joins.wholeRow(plan, ranked));
  }

  private static Key key(
      Context context,
      LogicalRelationalOperator op,
      Relation input,
      List<LogicalExpressionPlan> parts,
      List<Boolean> ascends)
      throws Unsupported, IOException {
    List<PhysicalPlan> expressions = new ArrayList<>();
    for (LogicalExpressionPlan part : parts) {
      expressions.add(context.scratch.of(op, part));
    }
    Key key = new Key(context.plan, parts.size() > 1, false);
    addParts(key, context.expressions(op, input), expressions, ascends);
    return key;
  }

  static void addParts(
      Key key, Expressions expressions, List<PhysicalPlan> parts, List<Boolean> ascends)
      throws Unsupported, IOException {
    for (int i = 0; i < parts.size(); i++) {
      PhysicalOperator result = Operands.result(parts.get(i));
      boolean isWholeRow =
          Expressions.isColumn(result)
              && ((POProject) result).isStar()
              && !expressions.input.hasSchema();
      byte declared = result.getResultType();
      key.add(
          isWholeRow ? expressions.input.columns.get(0) : expressions.translate(parts.get(i)),
          declared,
          !ascends.get(i));
    }
  }
}
