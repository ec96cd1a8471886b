package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.pig.data.DataType;
import org.apache.pig.data.TupleFactory;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.values.ArgumentAdapter;
import pigiron.values.Callback;
import pigiron.values.Datums;
import pigiron.values.Type;
import pigiron.values.ValueEncoding;

/** One column of a native relation. */
final class Column {
  final Expr expr;
  final Shape shape;
  final ValueEncoding encoding;

  /** If this is a tuple that was made of columns, such as a GROUP's key, those columns. */
  final @Nullable List<Column> fields;

  Column(Expr expr, ValueEncoding encoding) {
    this(expr, shapeOf(encoding), encoding, null);
  }

  Column(Expr expr, Shape shape) {
    this(expr, shape, ValueEncoding.of(shape.type), null);
  }

  private Column(Expr expr, Shape shape, ValueEncoding encoding, @Nullable List<Column> fields) {
    this.expr = expr;
    this.shape = shape;
    this.encoding = encoding;
    this.fields = fields;
  }

  private static Shape shapeOf(ValueEncoding encoding) {
    return encoding.isRow()
        ? Shape.holding(DataType.TUPLE, encoding == ValueEncoding.ROW ? Shape.ANY : Shape.BYTEARRAY)
        : Shape.of(encoding.pigType);
  }

  /** A datum, as a simple value if it is sure to be one. */
  static Column ofDatum(Expr datum, Shape shape) {
    ValueEncoding encoding = ValueEncoding.of(shape.type);
    return new Column(encoding.isSimple() ? Expr.of(encoding.type, "unbox", datum) : datum, shape);
  }

  /** A tuple, which is built only if something needs it whole. */
  static Column tuple(List<Column> fields) {
    Expr whole =
        Expr.of(
            Type.DATUM,
            Json.object("tuple", Collections.nCopies(fields.size(), false)),
            exprs(fields));
    return new Column(whole, Shape.tuple(shapes(fields)), ValueEncoding.DATUM, fields);
  }

  /** A tuple with the fields of all these tuples or rows, none of which is null. */
  static Column concatenation(List<Column> tuples) {
    List<Column> parts = new ArrayList<>();
    List<Boolean> isSpread = new ArrayList<>();
    for (Column tuple : tuples) {
      parts.addAll(tuple.fields == null ? Collections.singletonList(tuple) : tuple.fields);
      isSpread.addAll(Collections.nCopies(parts.size() - isSpread.size(), tuple.fields == null));
    }
    if (!isSpread.contains(true)) {
      return tuple(parts);
    }
    boolean isReady = parts.size() == 1 && parts.get(0).expr.type == Type.DATUM;
    Expr whole =
        isReady
            ? parts.get(0).expr
            : Expr.of(Type.DATUM, Json.object("tuple", isSpread), exprs(parts));
    return new Column(whole, Shape.concatenation(shapes(tuples)));
  }

  /** This tuple as the one column of rows that may have any width. */
  Column asRow() {
    return new Column(expr, shape, ValueEncoding.ROW, null);
  }

  /** This tuple, or so many nulls in place of a null. It must be defined. */
  Column orNulls(int width) throws IOException {
    if (!shape.mayBeNull) {
      return this;
    }
    Expr nulls = Expr.text(Type.DATUM, Datums.of(TupleFactory.getInstance().newTuple(width)));
    return new Column(
        Expr.of(Type.DATUM, "choose", Expr.of(Type.BOOLEAN, "isNull", expr), nulls, expr),
        shape.neverNull().or(Shape.tuple(Collections.nCopies(width, Shape.NULL))));
  }

  /** One field of this tuple or row. */
  Column field(int index) {
    if (fields != null && index < fields.size()) {
      return fields.get(index);
    }
    Expr item = Expr.of(expr.type, Json.object("item", index), expr);
    return expr.type == Type.DATUM
        ? ofDatum(item, shape.field(index))
        : new Column(item, Shape.BYTEARRAY);
  }

  /** The column of a union that is one of these in each of its inputs. */
  static Column merged(PlanBuilder plan, List<Column> sources) {
    Shape shape = Shape.anyOf(shapes(sources));
    ValueEncoding first = sources.get(0).encoding;
    boolean areAlike = sources.stream().allMatch(source -> source.encoding == first);
    List<Expr> values = exprs(areAlike ? sources : map(sources, Column::boxed));
    Expr merged = plan.merged(values);
    return areAlike ? new Column(merged, shape, first, null) : ofDatum(merged, shape);
  }

  /** The same kind of column, with other values. */
  Column with(Expr other) {
    return new Column(other, shape, encoding, null);
  }

  Column orNull() {
    return new Column(expr, shape.orNull(), encoding, null);
  }

  /** This as a value of the plan, which is computed once. */
  Column defined(PlanBuilder plan) {
    Column whole =
        fields == null || expr.is("value")
            ? this
            : tuple(map(fields, field -> field.defined(plan)));
    return new Column(plan.define(whole.expr), shape, encoding, whole.fields);
  }

  /** This as it leaves stock's shuffle, which ours must match whether it shuffles or not. */
  Column shuffled(PlanBuilder plan) {
    if (!shape.mayChangeInShuffle()) {
      return this;
    } else if (fields != null) {
      return tuple(map(fields, field -> field.shuffled(plan))).defined(plan);
    }
    return new Column(
        plan.define(adapted(plan, ArgumentAdapter.SHUFFLED, ValueEncoding.DATUM)),
        shape.shuffled(),
        encoding,
        null);
  }

  static List<Column> shuffled(PlanBuilder plan, List<Column> columns) {
    return map(columns, column -> column.shuffled(plan));
  }

  /** What an adapter makes of this as a datum. The engine has kernels for the usual types. */
  Expr adapted(PlanBuilder plan, ArgumentAdapter adapter, ValueEncoding result) {
    Callback callback =
        new Callback(null, true, Collections.singletonList(ValueEncoding.DATUM), adapter, result);
    return plan.call(":" + adapter, callback, Collections.singletonList(boxed().expr));
  }

  /** The same values as datums. */
  Column boxed() {
    Expr datum = expr.type == Type.DATUM ? expr : Expr.of(Type.DATUM, "box", expr);
    return new Column(datum, shape, ValueEncoding.DATUM, null);
  }

  /** The same values as a simple type. A value of another type fails the job, as it does in Pig. */
  Column as(PlanBuilder plan, ValueEncoding target) {
    if (target == encoding) {
      return this;
    }
    Expr value = plan.parameter(target.type);
    return new Column(
        plan.guarded(
            Callback.check(target),
            Collections.singletonList(boxed().expr),
            Collections.singletonList(value),
            value),
        target);
  }

  static List<Shape> shapes(List<Column> columns) {
    return columns.stream().map(column -> column.shape).collect(Collectors.toList());
  }

  static List<ValueEncoding> encodings(List<Column> columns) {
    return columns.stream().map(column -> column.encoding).collect(Collectors.toList());
  }

  static List<Expr> exprs(List<Column> columns) {
    return columns.stream().map(column -> column.expr).collect(Collectors.toList());
  }

  static List<Column> map(List<Column> columns, UnaryOperator<Column> change) {
    return columns.stream().map(change).collect(Collectors.toList());
  }

  /** The values that a node must have computed before it holds or moves rows with these columns. */
  static Object boundary(PlanBuilder plan, List<Column> columns) {
    return Json.object("all", plan.ids(leaves(columns)));
  }

  private static List<Expr> leaves(List<Column> columns) {
    List<Expr> values = new ArrayList<>();
    columns.forEach(column ->
        values.addAll(
            column.fields == null
                ? Collections.singletonList(column.expr)
                : leaves(column.fields)));
    return values;
  }
}
