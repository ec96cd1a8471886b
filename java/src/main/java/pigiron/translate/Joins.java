package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.data.DataType;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.logical.expression.LogicalExpressionPlan;
import org.apache.pig.newplan.logical.relational.LOCross;
import org.apache.pig.newplan.logical.relational.LOJoin;
import org.apache.pig.newplan.logical.relational.LOStream;
import org.apache.pig.newplan.logical.relational.LogicalRelationalOperator;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.values.Type;
import pigiron.values.ValueEncoding;

/** JOIN and CROSS. The native planner picks the strategy. */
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
    List<Key> keys = keys(context, op, op::getJoinPlan, inputs);
    List<Object> sides = new ArrayList<>();
    List<Column> rows = new ArrayList<>();
    for (int side = 0; side < inputs.size(); side++) {
      // Pig's flag is true for an input without which there is no row.
      boolean isOuter = op.getInnerFlags().length == 2;
      sides.add(side(context, op, side, keys.get(side), isOuter && !op.isInner(1 - side)));
      boolean isStreamedByStock =
          Script.isMerge(op) || (op.getJoinType() == LOJoin.JOINTYPE.REPLICATED && side == 0);
      Relation input =
          isStreamedByStock
              ? inputs.get(side)
              : StockShuffle.rows(context, op, op.getJoinPlan(side), inputs.get(side));
      int nulls = isOuter && !op.isInner(side) ? input(context, op, side).getSchema().size() : 0;
      rows.add(carried(context.plan, side, input, nulls, !isStreamedByStock));
    }
    return join(context, op, Json.object("asked", asked(op), "sides", sides), inputs, rows);
  }

  /** A replicated join on a constant. The input that seems largest is the one that is streamed. */
  static Relation cross(Context context, LOCross op, List<Relation> given, Inputs sizes)
      throws Unsupported, IOException {
    Groups.checkNoPartitioner(op);
    PlanBuilder plan = context.plan;
    List<Relation> inputs = new ArrayList<>(given);
    int streamed = sizes.largest(context.script.inputs(op));
    if (context.script.showsLayout(op) || context.parallel(op) > 1) {
      // Stock crosses in reducers, which name the parts and share the work.
      Key row = new Key(plan, false, false);
      row.add(
          new Column(
              Expr.of(Type.BYTEARRAY, "concatenate", inputs.get(streamed).tuple().expr),
              Shape.BYTEARRAY),
          false);
      inputs.set(
          streamed,
          Sorts.sort(context, op, inputs.get(streamed), Json.object("group", row.describe())));
    }
    List<Object> sides = new ArrayList<>();
    List<Column> rows = new ArrayList<>();
    for (int side = 0; side < inputs.size(); side++) {
      Key key = new Key(plan, false, false);
      key.add(new Column(Expr.integer(Type.INT, 0), ValueEncoding.INT), false);
      sides.add(side(context, op, side, key, false));
      rows.add(carried(plan, side, inputs.get(side), 0, true));
    }
    return join(
        context,
        op,
        Json.object("asked", "replicated", "sides", sides, "streamed", streamed),
        inputs,
        rows);
  }

  private static LogicalRelationalOperator input(Context context, Operator op, int side) {
    return (LogicalRelationalOperator) context.script.inputs(op).get(side);
  }

  static Map<String, @Nullable Object> side(
      Context context, Operator op, int side, Key key, boolean isPreserved) {
    return Json.object(
        "alias",
        String.valueOf(input(context, op, side).getAlias()),
        "key",
        key.describe(),
        "isPreserved",
        isPreserved);
  }

  /** One input's row on the rows of the join, where it may be padding of so many {@code nulls}. */
  static Column carried(PlanBuilder plan, int side, Relation input, int nulls, boolean isShuffled)
      throws IOException {
    UnaryOperator<Column> carry =
        column -> {
          Column carried = column.with(plan.carried(side, column.expr));
          carried = nulls > 0 ? carried.orNull() : carried;
          return isShuffled ? carried.shuffled(plan) : carried;
        };
    return input.hasSchema()
        ? Column.tuple(Column.map(input.columns, carry))
        : carry.apply(nulls > 0 ? input.tuple() : input.row()).orNulls(nulls);
  }

  static Relation join(
      Context context,
      LogicalRelationalOperator op,
      Map<String, @Nullable Object> members,
      List<Relation> inputs,
      List<Column> rows)
      throws Unsupported, IOException {
    members.put("alias", String.valueOf(op.getAlias()));
    members.put("layout", context.layout(op));
    int node =
        context.plan.node(
            "join", members, inputs.stream().map(input -> input.node).toArray(Integer[]::new));
    return new Relation(node, Relation.columnsOf(context.plan, rows), inputs, inputs.size());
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

  static List<Key> keys(
      Context context,
      LogicalRelationalOperator op,
      IntFunction<Collection<LogicalExpressionPlan>> plans,
      List<Relation> inputs)
      throws Unsupported, IOException {
    int parts = plans.apply(0).size();
    List<Key> keys = new ArrayList<>();
    for (int side = 0; side < inputs.size(); side++) {
      keys.add(
          op instanceof LOJoin && Script.isMerge((LOJoin) op)
              ? new Key(context.plan, parts > 1, false)
              : StockShuffle.key(context, op, parts > 1));
    }
    for (int part = 0; part < parts; part++) {
      List<Column> columns = new ArrayList<>();
      byte declared = DataType.BYTEARRAY;
      for (int side = 0; side < inputs.size(); side++) {
        PhysicalPlan expression =
            context.scratch.of(op, new ArrayList<>(plans.apply(side)).get(part));
        declared = Operands.result(expression).getResultType();
        if (DataType.isComplex(declared)) {
          throw new Unsupported("its key is a " + DataType.findTypeName(declared));
        }
        columns.add(context.expressions(op, inputs.get(side)).translate(expression));
      }
      boolean areAllBytearrays =
          Column.encodings(columns).stream().allMatch(ValueEncoding.BYTEARRAY::equals);
      for (int side = 0; side < inputs.size(); side++) {
        keys.get(side).addForJoin(columns.get(side), declared, areAllBytearrays);
      }
    }
    return keys;
  }
}
