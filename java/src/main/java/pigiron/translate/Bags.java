package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.ExpressionOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POProject;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.PORelationToExprProject;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POUserFunc;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POCross;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.PODistinct;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POFilter;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POForEach;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POLimit;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POSort;
import org.apache.pig.data.DataType;
import org.jspecify.annotations.Nullable;
import pigiron.internals.Internals;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.values.Type;

/** The statements of a nested block, and projections and aggregates, on any column of bags. */
final class Bags {
  private final PlanBuilder plan;
  private final Column bag;

  /** The tuple that a step's expressions see. */
  private final Expr row;

  private final Expressions rows;

  private final boolean isSortedByShuffle;

  private Bags(Expressions outer, PhysicalOperator operand) throws Unsupported, IOException {
    plan = outer.plan;
    isSortedByShuffle = outer.hasSortedBags;
    bag = outer.translate(operand).boxed();
    row = plan.parameter(Type.DATUM);
    Shape item = bag.shape.item();
    Column tuple = new Column(row, item.type == DataType.TUPLE ? item : Shape.of(DataType.TUPLE));
    Relation relation =
        new Relation(-1, Collections.singletonList(tuple.asRow()), Collections.emptyList());
    // A field that is sure to be there is read once. Any other warns where it is used.
    Map<Integer, Column> read = new HashMap<>();
    relation.fields =
        index ->
            index < tuple.shape.width()
                ? read.computeIfAbsent(index, unused -> tuple.field(index).defined(plan))
                : tuple.field(index);
    rows = outer.on(relation);
  }

  /** What {@code op} gives, if it is one of those; else null. */
  static @Nullable Column translate(Expressions outer, PhysicalOperator op)
      throws Unsupported, IOException {
    List<PhysicalOperator> operands = Operands.of(op);
    if (op instanceof PORelationToExprProject) {
      return outer.translate(operands.get(0));
    } else if (op instanceof POCross) {
      List<Column> bags = new ArrayList<>();
      for (PhysicalOperator operand : operands) {
        bags.add(outer.translate(operand));
      }
      return cross(bags, true);
    } else if (!(op instanceof ExpressionOperator)) {
      return new Bags(outer, operands.get(0)).statement(op);
    } else if (operands.size() != 1
        || operands.get(0).getResultType() != DataType.BAG
        || !outer.isAtHand(operands.get(0))) {
      return null;
    } else if (op instanceof POProject && !((POProject) op).isProjectToEnd()) {
      Bags own = new Bags(outer, operands.get(0));
      return own.map(Column.tuple(NestedBag.projection(own.rows, op)), true);
    }
    String name = op instanceof POUserFunc ? Callbacks.builtInName((POUserFunc) op) : "";
    if (name.equals("Distinct")) {
      return new Bags(outer, operands.get(0)).distinct();
    }
    return Aggregates.readsFirstField(name)
        ? new Bags(outer, operands.get(0)).aggregate(name)
        : null;
  }

  private Column statement(PhysicalOperator op) throws Unsupported, IOException {
    if (op instanceof POFilter) {
      return keep("filter", Steps.condition(rows, (POFilter) op), bag);
    } else if (op instanceof PODistinct) {
      return distinct();
    } else if (op instanceof POLimit) {
      return keep(
          "limit",
          Sorts.rowCount(rows, ((POLimit) op).getLimit(), ((POLimit) op).getLimitPlan()),
          bag);
    } else if (op instanceof POForEach) {
      return foreach((POForEach) op);
    } else if (!(op instanceof POSort) || ((POSort) op).getMSortFunc() != null) {
      throw new Unsupported("its nested ORDER has a comparator of its own");
    }
    POSort sort = (POSort) op;
    Column sorted = keep("sort", NestedOrder.key(rows, sort).encoded(), bag);
    return sort.getLimit() < 0
        ? sorted
        : keep("limit", Expr.integer(Type.LONG, sort.getLimit()), sorted);
  }

  private Column distinct() {
    List<Expr> key =
        new ArrayList<>(Collections.singleton(Expr.of(Type.BYTEARRAY, "sortable", row)));
    for (int field = 0; field < bag.shape.item().width() && !isSortedByShuffle; field++) {
      key.addAll(spelling(rows.input.column(field)));
    }
    return keep(
        "distinct",
        key.size() == 1 ? key.get(0) : Expr.of(Type.BYTEARRAY, "concatenate", key),
        bag);
  }

  /**
   * What a nested DISTINCT tells apart beyond the value, if anything. Unless the shuffle has sorted
   * the bag, Pig uses a hash set, in which a bigdecimal's scale and a datetime's zone count.
   */
  static List<Expr> spelling(Column column) {
    byte type = column.shape.type;
    return type == DataType.BIGDECIMAL || type == DataType.DATETIME
        ? Collections.singletonList(Expr.of(Type.BYTEARRAY, "concatenate", column.expr))
        : Collections.emptyList();
  }

  private Column foreach(POForEach foreach) throws Unsupported, IOException {
    if (Operands.copiesWholeRow(foreach)) {
      return map(rows.input.tuple(), false);
    }
    List<Column> items = Steps.items(rows, foreach);
    if (!foreach.getToBeFlattened().contains(true)) {
      return map(Column.tuple(items), false);
    }
    List<Column> bags = new ArrayList<>();
    for (int item = 0; item < items.size(); item++) {
      boolean isFlattened = foreach.getToBeFlattened().get(item);
      Column value = isFlattened ? items.get(item) : Column.tuple(items.subList(item, item + 1));
      bags.add(Flattening.bag(value, Internals.nullsOfFlatten(foreach, item)));
    }
    return map(cross(bags, false), false);
  }

  private static Column cross(List<Column> bags, boolean isFirstFaster) {
    Column all = bags.get(0);
    for (Column next : bags.subList(1, bags.size())) {
      Expr both =
          Expr.of(
              Type.DATUM,
              Json.object("cross", Json.object("isFirstFaster", isFirstFaster)),
              all.expr,
              next.expr);
      all =
          new Column(
              both,
              Shape.holding(
                  DataType.BAG,
                  Shape.concatenation(Arrays.asList(all.shape.item(), next.shape.item()))));
    }
    return all;
  }

  /** A step that keeps some of the tuples of {@code input} as they are. */
  private Column keep(String step, Expr body, Column input) {
    Expr kept = plan.nested(Type.DATUM, input.expr, row, body, id -> Json.object(step, id), false);
    return new Column(kept, Shape.holding(DataType.BAG, input.shape.item()));
  }

  /** Replaces each tuple by another, or by those of a bag. */
  private Column map(Column result, boolean keepsNull) {
    Shape shape =
        Shape.holding(
            DataType.BAG, result.shape.type == DataType.BAG ? result.shape.item() : result.shape);
    Expr mapped =
        plan.nested(
            Type.DATUM, bag.expr, row, result.expr, id -> Json.object("map", id), keepsNull);
    return new Column(mapped, keepsNull && bag.shape.mayBeNull ? shape.orNull() : shape);
  }

  private Column aggregate(String name) {
    // AVG reads the bag twice.
    Expr once = bag.expr.isPure ? bag.expr : plan.define(bag.expr);
    Aggregates.Accumulate overBag =
        (type, function, value) ->
            plan.nested(
                type,
                once,
                row,
                value,
                id -> Json.object("aggregate", Json.object("function", function, "value", id)),
                true);
    return new Aggregates(plan, overBag, null).translate(name, rows.input);
  }
}
