package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.pig.Algebraic;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POUserFunc;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.PODistinct;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POFilter;
import org.apache.pig.data.DataType;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.values.ArgumentAdapter;
import pigiron.values.Callback;
import pigiron.values.Type;
import pigiron.values.ValueEncoding;

/**
 * Turns a function of a GROUP's bag into accumulators, so that no bag is made. A nested FILTER
 * becomes a condition under which the argument is null, and a nested DISTINCT a further key.
 */
final class GroupAggregates {
  private final PlanBuilder plan;
  private final Grouping grouping;
  private final int input;
  private final boolean isSortedByShuffle;

  /** The bag's columns, on all rows of the GROUP's input. */
  private Expressions rows;

  /** Which of those rows are in the bag; null for all. */
  private @Nullable Expr condition;

  private List<Expr> distinct = Collections.emptyList();
  private final NestedOrder order;

  private GroupAggregates(Expressions groups, Grouping grouping, NestedBag bag)
      throws Unsupported, IOException {
    this.plan = groups.plan;
    this.grouping = grouping;
    this.input = bag.input;
    this.isSortedByShuffle = groups.hasSortedBags;
    this.rows = groups.on(grouping.inputs.get(input));
    this.order = new NestedOrder(plan);
    for (PhysicalOperator step : bag.steps) {
      apply(step);
    }
  }

  /**
   * What {@code op} gives for each group, if accumulators can compute it; else null. They see the
   * rows of all groups, so after a FILTER of the groups they must not warn or fail.
   */
  static @Nullable Column translate(Expressions groups, Grouping grouping, PhysicalOperator op)
      throws Unsupported, IOException {
    NestedBag bag = NestedBag.of(op);
    if (bag != null && bag.isBounded() && (!grouping.isFiltered || bag.isHarmless())) {
      return new GroupAggregates(groups, grouping, bag).firstRows();
    }
    bag =
        op instanceof POUserFunc && Operands.of(op).size() == 1
            ? NestedBag.of(Operands.of(op).get(0))
            : null;
    if (bag == null || !bag.isStreamed() || (grouping.isFiltered && !bag.isHarmless())) {
      return null;
    }
    POUserFunc call = (POUserFunc) op;
    String name = Callbacks.builtInName(call);
    if (Aggregates.countsRows(name) || Aggregates.readsFirstField(name)) {
      // Being harmless, the steps have no callbacks, and can still be translated for a whole bag.
      GroupAggregates own = new GroupAggregates(groups, grouping, bag);
      return grouping.isFiltered && Aggregates.mayFail(name, own.rows.input)
          ? null
          : new Aggregates(own.plan, own::accumulated, own.condition)
              .translate(name, own.rows.input);
    }
    boolean combines =
        call.getFunc() instanceof Algebraic && !name.equals("Distinct") && !bag.isSorted();
    return combines && (!grouping.isFiltered || !name.isEmpty())
        ? new GroupAggregates(groups, grouping, bag).algebraic(call)
        : null;
  }

  private Column firstRows() {
    Column tuple = rows.input.tuple().shuffled(plan);
    Expr entry = Expr.of(Type.BYTEARRAY, "list", order.key.encoded(), tuple.expr);
    Expr kept =
        accumulated(
            Type.BYTEARRAY, Json.object("top", order.constantLimit), entry.where(condition));
    Expr bag =
        Expr.of(
            Type.DATUM, Json.object("keptRows", Json.object("isReversed", order.isReversed)), kept);
    return new Column(plan.define(bag), Shape.holding(DataType.BAG, tuple.shape));
  }

  private void apply(PhysicalOperator step) throws Unsupported, IOException {
    if (order.add(rows, step)) {
      return;
    } else if (step instanceof POFilter) {
      Expr more = Steps.condition(rows, (POFilter) step);
      condition = plan.define(Expr.of(Type.BOOLEAN, "isTrue", more.where(condition)));
    } else if (step instanceof PODistinct) {
      Key key = new Key(plan, true, false);
      for (Column column : rows.input.columns) {
        // The bytes of a list are equal just when its items are.
        key.add(
            column.encoding == ValueEncoding.BYTEARRAYS
                ? new Column(column.expr, Shape.BYTEARRAY)
                : column,
            false);
      }
      distinct = new ArrayList<>(key.compared());
      if (!isSortedByShuffle) {
        rows.input.columns.forEach(column -> distinct.addAll(Bags.spelling(column)));
      }
      distinct.replaceAll(part -> part.where(condition));
      if (condition != null) {
        distinct.add(condition);
      }
      distinct.replaceAll(plan::define);
    } else {
      // A computed column must not warn or fail for a row that is not in the bag.
      UnaryOperator<Column> inBag =
          column ->
              column.expr.args.isEmpty()
                  ? column
                  : column.with(plan.define(column.expr.where(condition)));
      rows =
          rows.on(
              rows.input.then(
                  rows.input.node, Column.map(NestedBag.projection(rows, step), inBag)));
    }
  }

  private Expr accumulated(Type type, Object function, Expr value) {
    return grouping.accumulated(plan, input, type, function, value, distinct);
  }

  /** Has the JVM run the three stages of an algebraic function, as Pig's combiner does. */
  private Column algebraic(POUserFunc call) throws IOException {
    Callback initial =
        stage(call, POUserFunc.INITIAL, ArgumentAdapter.BAG_OF_THE_VALUE, ValueEncoding.DATUM);
    Callback merge =
        stage(call, POUserFunc.INTERMEDIATE, ArgumentAdapter.NONE, ValueEncoding.DATUM);
    Expr partial =
        plan.call("", initial, Collections.singletonList(rows.input.tuple().expr)).where(condition);
    Expr merged = accumulated(Type.DATUM, Json.object("combine", plan.register(merge)), partial);
    Shape shape = Callbacks.declaredShape(call);
    ValueEncoding result = ValueEncoding.of(shape.type);
    List<Expr> argument =
        Collections.singletonList(new Column(merged, Shape.ANY).shuffled(plan).expr);
    Expr value =
        plan.call(
            "", stage(call, POUserFunc.FINAL, ArgumentAdapter.BAG_OF_THE_VALUE, result), argument);
    if (condition != null || grouping.inputs.size() > 1) {
      // Pig calls the function itself on an empty bag.
      Expr ofNothing =
          plan.call("", stage(call, null, ArgumentAdapter.BAG_OF_THE_VALUE, result), argument);
      value =
          Expr.of(result.type, "choose", Expr.of(Type.BOOLEAN, "isNull", merged), ofNothing, value);
    }
    return new Column(value, shape);
  }

  private static Callback stage(
      POUserFunc call, @Nullable Byte which, ArgumentAdapter adapter, ValueEncoding result)
      throws IOException {
    POUserFunc stage;
    try {
      stage = call.clone();
    } catch (CloneNotSupportedException e) {
      throw new IOException(e);
    }
    if (which != null) {
      stage.setAlgebraicFunction(which);
    }
    stage.setResultType(
        which == null || which == POUserFunc.FINAL ? call.getResultType() : DataType.TUPLE);
    return new Callback(
        Operands.planOf(stage),
        Callbacks.isBuiltIn(call),
        Collections.singletonList(ValueEncoding.DATUM),
        adapter,
        result);
  }
}
