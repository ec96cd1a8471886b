package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POForEach;
import org.apache.pig.data.DataType;
import pigiron.internals.Internals;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.values.Type;

/**
 * FLATTEN. Pig spreads whatever fields a tuple has, so where their number is not certain the row is
 * kept whole, and later columns shift as they do in Pig.
 */
final class Flattening {
  private Flattening() {}

  /** The rows that a GENERATE makes of its items, which are the columns of {@code items}. */
  static Relation apply(PlanBuilder plan, Relation items, POForEach foreach)
      throws Unsupported, IOException {
    Relation rows = items;
    List<Column> held = new ArrayList<>(items.columns);
    List<Column> tuples = new ArrayList<>();
    for (int item = 0; item < items.columns.size(); item++) {
      Column value = items.columns.get(item);
      boolean isFlattened = foreach.getToBeFlattened().get(item);
      int nulls = isFlattened ? Internals.nullsOfFlatten(foreach, item) : 0;
      if (!isFlattened || (isScalar(value.shape) && nulls == 1)) {
        tuples.add(Column.tuple(Collections.singletonList(value)));
        continue;
      } else if (value.shape.type != DataType.TUPLE) {
        Column bag = bag(value, nulls);
        value = new Column(plan.given(Type.DATUM), bag.shape.item());
        Object members =
            Json.object(
                "bag",
                plan.id(bag.expr),
                "tuple",
                plan.id(value.expr),
                "columns",
                Column.boundary(plan, held));
        rows = rows.then(plan.node("unnest", members, rows.node));
      }
      // The fields of a null are nulls, so it needs no padding if the widths agree.
      Column tuple = value.shape.width() == nulls ? value : value.orNulls(nulls).defined(plan);
      boolean isFixed = tuple.shape.width() > 0;
      tuples.add(
          isFixed
              ? Column.tuple(
                      IntStream.range(0, tuple.shape.width())
                          .mapToObj(tuple::field)
                          .collect(Collectors.toList()))
                  .defined(plan)
              : tuple);
      held.add(tuples.get(item));
    }
    return rowsOf(plan, rows, tuples);
  }

  private static Relation rowsOf(PlanBuilder plan, Relation rows, List<Column> tuples)
      throws Unsupported {
    List<Column> fixed = new ArrayList<>();
    for (int i = 0; i < tuples.size(); i++) {
      List<Column> fields = tuples.get(i).fields;
      if (fields == null) {
        Column rest = Column.concatenation(tuples.subList(i, tuples.size())).defined(plan);
        Relation ragged = rows.then(rows.node, Relation.columnsOf(plan, tuples));
        ragged.fields =
            index -> index < fixed.size() ? fixed.get(index) : rest.field(index - fixed.size());
        return ragged;
      }
      fixed.addAll(fields);
    }
    return rows.then(rows.node, fixed);
  }

  static boolean isScalar(Shape shape) {
    return shape.type != DataType.UNKNOWN && !DataType.isComplex(shape.type);
  }

  /** The bag of the tuples that a value is flattened into. A null becomes so many {@code nulls}. */
  static Column bag(Column value, int nulls) {
    Shape shape = value.shape;
    Shape tuple = shape.type == DataType.TUPLE ? shape : shape.item();
    if (isScalar(shape)) {
      tuple = Shape.tuple(Collections.singletonList(shape));
    } else if (shape.type == DataType.MAP) {
      // A UDF's map may have keys of any type.
      Shape key = shape.item().type == DataType.UNKNOWN ? Shape.ANY : Shape.CHARARRAY;
      tuple = Shape.tuple(Arrays.asList(key, shape.item().orNull()));
    } else if (tuple.type != DataType.TUPLE) {
      tuple = Shape.of(DataType.TUPLE);
    }
    if (shape.mayBeNull || tuple.mayBeNull) {
      tuple = tuple.neverNull().or(Shape.tuple(Collections.nCopies(nulls, Shape.NULL)));
    } else if (shape.type == DataType.BAG) {
      return value;
    }
    return new Column(
        Expr.of(Type.DATUM, Json.object("flattened", nulls), value.boxed().expr),
        Shape.holding(DataType.BAG, tuple));
  }
}
