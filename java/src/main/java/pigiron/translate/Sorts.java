package pigiron.translate;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POProject;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.data.DataType;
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
    Relation rows = StockShuffle.rows(context, op, op.getSortColPlans(), input);
    Map<String, @Nullable Object> members =
        Json.object(
            "order",
            key(context, op, input, op.getSortColPlans(), op.getAscendingCols()).describe());
    if (op.getLimit() >= 0) {
      members.put("limit", context.plan.id(Expr.integer(Type.LONG, op.getLimit())));
    }
    return sort(context, op, rows, members);
  }

  /** The rows after a sort node, whose own {@code members} say how it sorts. */
  static Relation sort(
      Context context,
      LogicalRelationalOperator op,
      Relation rows,
      Map<String, @Nullable Object> members)
      throws Unsupported, IOException {
    members.putIfAbsent("columns", Column.boundary(context.plan, rows.columns));
    members.put("layout", context.layout(op));
    return rows.shuffled(context.plan, context.plan.node("sort", members, rows.node));
  }

  static Relation limit(Context context, LOLimit op, Relation input)
      throws Unsupported, IOException {
    PlanBuilder plan = context.plan;
    PhysicalPlan expression =
        op.getLimitPlan() == null ? null : context.scratch.of(op, op.getLimitPlan());
    Expr rows = rowCount(context.expressions(op, input), op.getLimit(), expression);
    Object members =
        Json.object("rows", plan.id(rows), "columns", Column.boundary(plan, input.columns));
    return input.shuffled(plan, plan.node("limit", members, input.node));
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
    int node =
        op.isRowNumber()
            ? input.node
            : sort(
                    context,
                    op,
                    rows,
                    Json.object("order", key.describe(), "keepsTiesTogether", true))
                .node;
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
    Column number = Column.tuple(Collections.singletonList(new Column(rank, ValueEncoding.LONG)));
    List<Column> ranked = Arrays.asList(number, rows.shuffled(plan, node).row());
    return input.then(plan.node("rank", members, node), Relation.columnsOf(plan, ranked));
  }

  private static Key key(
      Context context,
      LogicalRelationalOperator op,
      Relation input,
      List<LogicalExpressionPlan> parts,
      List<Boolean> ascends)
      throws Unsupported, IOException {
    Key key = new Key(context.plan, parts.size() > 1, false);
    for (int i = 0; i < parts.size(); i++) {
      PhysicalPlan expression = context.scratch.of(op, parts.get(i));
      byte declared = Operands.result(expression).getResultType();
      Column part = part(context.expressions(op, input), expression);
      if (parts.size() == 1 && declared == DataType.TUPLE) {
        part = StockShuffle.loneKey(context, part, declared).defined(context.plan);
        if (!ascends.get(i) && part.shape.width() <= 0) {
          // Stock puts narrower tuples first even under DESC.
          key.add(new Column(Expr.of(Type.INT, "width", part.expr), ValueEncoding.INT), false);
        }
      }
      key.addForShuffle(part, declared, !ascends.get(i));
    }
    return key;
  }

  /** One part of a sort's key, which may be a whole row without a schema. */
  static Column part(Expressions expressions, PhysicalPlan part) throws Unsupported, IOException {
    PhysicalOperator result = Operands.result(part);
    return Expressions.isColumn(result) && ((POProject) result).isStar()
        ? expressions.input.row()
        : expressions.translate(part);
  }
}
