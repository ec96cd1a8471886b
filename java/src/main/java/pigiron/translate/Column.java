package pigiron.translate;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.values.ArgumentAdapter;
import pigiron.values.Callback;
import pigiron.values.ColumnCodec;
import pigiron.values.Type;
import pigiron.values.ValueEncoding;

/** One column of a native relation. */
final class Column {
  final Expr expr;
  final ColumnCodec codec;

  /** If this is a tuple that was made of columns, such as a GROUP's key, those columns. */
  final @Nullable List<Column> fields;

  Column(Expr expr, ValueEncoding encoding) {
    this(expr, new ColumnCodec(encoding));
  }

  Column(Expr expr, ColumnCodec codec) {
    this(expr, codec, null);
  }

  private Column(Expr expr, ColumnCodec codec, @Nullable List<Column> fields) {
    this.expr = expr;
    this.codec = codec;
    this.fields = fields;
  }

  /** A tuple, which the JVM builds only if something needs it whole. */
  static Column tuple(PlanBuilder plan, List<Column> fields) {
    Expr whole = plan.define(adapted(plan, fields, ArgumentAdapter.TUPLE, ValueEncoding.OPAQUE));
    return new Column(whole, new ColumnCodec(ValueEncoding.OPAQUE), fields);
  }

  /** What an adapter makes of some columns, in the JVM. */
  static Expr adapted(
      PlanBuilder plan, List<Column> columns, ArgumentAdapter adapter, ValueEncoding result) {
    return plan.call(
        "", new Callback(null, true, codecs(columns), adapter, result), exprs(columns));
  }

  ValueEncoding encoding() {
    return codec.encoding;
  }

  /** The same kind of column, with other values. */
  Column with(Expr other) {
    return new Column(other, codec);
  }

  /** This as a value of the plan, which is computed once. */
  Column defined(PlanBuilder plan) {
    return new Column(plan.define(expr), codec, fields);
  }

  /** This after an operator that stock Pig shuffles for. */
  Column shuffled() {
    return fields != null ? this : new Column(expr, codec.shuffled());
  }

  /** The same values in another encoding, by way of the JVM unless the bytes are the same. */
  Column as(PlanBuilder plan, ValueEncoding target) {
    boolean isSame =
        target == encoding()
            || (encoding() == ValueEncoding.BYTEARRAY
                && (target == ValueEncoding.OPAQUE || target == ValueEncoding.PRINTED))
            || (encoding() == ValueEncoding.BYTEARRAYS && target.isRow());
    return new Column(
        isSame && codec.isSettled()
            ? expr
            : adapted(plan, Collections.singletonList(this), ArgumentAdapter.NONE, target),
        target);
  }

  /**
   * What the engine can store: the column itself if it has a native form, and otherwise its text.
   */
  Expr storable(PlanBuilder plan) {
    if (fields == null) {
      return encoding().isNative()
          ? expr
          : as(plan, encoding().isRow() ? ValueEncoding.PRINTEDS : ValueEncoding.PRINTED).expr;
    }
    List<Expr> pieces = new ArrayList<>();
    for (Column field : fields) {
      pieces.add(Expr.text(Type.BYTEARRAY, new byte[] {(byte) (pieces.isEmpty() ? '(' : ',')}));
      Expr value = field.storable(plan);
      pieces.add(value.type == Type.BYTEARRAY ? value : Expr.of(Type.BYTEARRAY, "print", value));
    }
    pieces.add(Expr.text(Type.BYTEARRAY, new byte[] {')'}));
    return Expr.of(Type.BYTEARRAY, "concatenate", pieces);
  }

  static List<ColumnCodec> codecs(List<Column> columns) {
    return columns.stream().map(column -> column.codec).collect(Collectors.toList());
  }

  static List<Expr> exprs(List<Column> columns) {
    return columns.stream().map(column -> column.expr).collect(Collectors.toList());
  }

  static List<Column> map(List<Column> columns, UnaryOperator<Column> change) {
    return columns.stream().map(change).collect(Collectors.toList());
  }

  /** The values that a node must have computed before it holds or moves rows with these columns. */
  static Object boundary(PlanBuilder plan, List<Column> columns) {
    List<Expr> values = new ArrayList<>();
    columns.forEach(
        column ->
            values.addAll(
                exprs(column.fields == null ? Collections.singletonList(column) : column.fields)));
    return Json.object("all", plan.ids(values));
  }
}
