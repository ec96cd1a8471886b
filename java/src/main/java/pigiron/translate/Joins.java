package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.data.DataType;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.newplan.logical.expression.LogicalExpressionPlan;
import org.apache.pig.newplan.logical.relational.LOJoin;
import org.apache.pig.newplan.logical.relational.LOStream;
import org.apache.pig.newplan.logical.relational.LogicalRelationalOperator;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.values.Type;
import pigiron.values.ValueEncoding;

/** JOIN. The native planner picks its strategy. */
final class Joins {
  /** Pig's index of a shuffle's input has seven bits. */
  private static final int MOST_INPUTS = 127;

  private Joins() {}

  static void checkAllowed(Script script, LOJoin op) throws Unsupported, FrontendException {
    if (op.getJoinType() != LOJoin.JOINTYPE.REPLICATED && !Script.isMerge(op)) {
      Groups.checkNoPartitioner(op);
    }
    if (script.flowsInto(op, next -> next instanceof LOStream)) {
      throw new Unsupported("it feeds a STREAM, which may rely on how its rows are grouped");
    } else if (script.inputs(op).size() > MOST_INPUTS) {
      throw new Unsupported("it has more than " + MOST_INPUTS + " inputs");
    }
    for (int i = 0; i < script.inputs(op).size(); i++) {
      if (((LogicalRelationalOperator) script.inputs(op).get(i)).getSchema() == null
          && !op.isInner(i)) {
        throw new Unsupported("an input that may be padded has no schema");
      }
    }
  }

  static Relation translate(Context context, LOJoin op, List<Relation> inputs)
      throws Unsupported, IOException {
    PlanBuilder plan = context.plan;
    List<Object> sides = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    for (int side = 0; side < inputs.size(); side++) {
      sides.add(
          Json.object(
              "alias",
                  String.valueOf(
                      ((LogicalRelationalOperator) context.script.inputs(op).get(side)).getAlias()),
              "key", key(context, op, side, inputs.get(side)).describe(),
              // Pig's flag is true for an input without which there is no row.
              "isPreserved", op.getInnerFlags().length == 2 && !op.isInner(1 - side)));
      boolean isStreamedByStock =
          Script.isMerge(op) || (op.getJoinType() == LOJoin.JOINTYPE.REPLICATED && side == 0);
      Relation rows =
          isStreamedByStock
              ? inputs.get(side)
              : StockShuffle.rows(context, op, op.getJoinPlan(side), inputs.get(side));
      for (Column column : rows.columns) {
        Column carried = column.with(plan.carried(side, column.expr));
        columns.add(isStreamedByStock ? carried : carried.shuffled());
      }
    }
    Object members =
        Json.object(
            "alias",
            String.valueOf(op.getAlias()),
            "asked",
            asked(op),
            "sides",
            sides,
            "layout",
            context.layout(op));
    int node =
        plan.node(
            "join", members, inputs.stream().map(input -> input.node).toArray(Integer[]::new));
    return new Relation(
        node,
        inputs.stream().allMatch(Relation::hasSchema) ? columns : wholeRow(plan, columns),
        inputs,
        inputs.size());
  }

  private static String asked(LOJoin op) {
    switch (op.getJoinType()) {
      case REPLICATED:
        return "replicated";
      case SKEWED:
        return "skewed";
      default:
        return Script.isMerge(op) ? "merge" : "plain";
    }
  }

  private static Key key(Context context, LOJoin op, int side, Relation input)
      throws Unsupported, IOException {
    Collection<LogicalExpressionPlan> parts = op.getJoinPlan(side);
    Key key =
        Script.isMerge(op)
            ? new Key(context.plan, parts.size() > 1, false)
            : StockShuffle.key(context, op, parts.size() > 1);
    for (LogicalExpressionPlan part : parts) {
      PhysicalPlan expression = context.scratch.of(op, part);
      byte declared = Operands.result(expression).getResultType();
      if (DataType.isComplex(declared)) {
        throw new Unsupported("its key is a " + DataType.findTypeName(declared));
      }
      key.addForJoin(context.expressions(op, input).translate(expression), declared);
    }
    return key;
  }

  /** One input without a schema leaves the result without one. */
  static List<Column> wholeRow(PlanBuilder plan, List<Column> columns) {
    List<Expr> lists = new ArrayList<>();
    boolean isAllBytes = true;
    for (Column column : columns) {
      isAllBytes &=
          column.encoding() == ValueEncoding.BYTEARRAY
              || column.encoding() == ValueEncoding.BYTEARRAYS;
      lists.add(
          column.encoding().isRow()
              ? column.as(plan, ValueEncoding.OPAQUES).expr
              : Expr.of(Type.BYTEARRAY, "list", column.as(plan, ValueEncoding.OPAQUE).expr));
    }
    Expr row = plan.define(Expr.of(Type.BYTEARRAY, "concatenate", lists));
    return Collections.singletonList(
        new Column(row, isAllBytes ? ValueEncoding.BYTEARRAYS : ValueEncoding.OPAQUES));
  }
}
