package pigiron.translate;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.pig.data.DataType;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.values.ArgumentAdapter;
import pigiron.values.Type;
import pigiron.values.ValueEncoding;

/** The key of a GROUP, a DISTINCT, a JOIN or a sort. */
final class Key {
  /** One part of a key. */
  private static final class Part {
    /** The value as the script sees it, and as the engine compares it. */
    final Column column;

    final Expr compared;
    final boolean isDescending;

    /** How the JVM hashes the value, if the engine cannot. */
    final @Nullable ArgumentAdapter hash;

    Part(Column column, Expr compared, boolean isDescending, @Nullable ArgumentAdapter hash) {
      this.column = column;
      this.compared = compared;
      this.isDescending = isDescending;
      this.hash = hash;
    }
  }

  private final PlanBuilder plan;

  /** Whether Pig holds the key in a tuple, where it sorts and hashes values by other rules. */
  private final boolean isTuple;

  private final List<Part> parts = new ArrayList<>();

  /** Whether keys are in the order of their serialised bytes, as in most of stock's shuffles. */
  private final boolean isSerialised;

  /** Whether the script sees a tuple too. */
  boolean isGroupATuple;

  /** A last part that is null for most keys, and has no say in the reducer. */
  private @Nullable Expr inputOfNulls;

  Key(PlanBuilder plan, boolean isTuple, boolean isSerialised) {
    this.plan = plan;
    this.isTuple = isTuple;
    this.isSerialised = isSerialised;
  }

  /** Adds a part of a key that no shuffle sees. */
  void add(Column column, boolean isDescending) {
    add(column, DataType.UNKNOWN, isDescending);
  }

  /** Adds a part of the key of a GROUP, a DISTINCT or an ORDER. */
  void addForShuffle(Column column, byte declared, boolean isDescending) throws Unsupported {
    if (declared == DataType.BAG || declared == DataType.MAP) {
      throw new Unsupported("its key is or holds a " + DataType.findTypeName(declared));
    }
    add(column, declared, isDescending);
  }

  private void add(Column given, byte declared, boolean isDescending) {
    // Pig's shuffle casts a lone key to its declared class, whatever a UDF or a loader gave.
    boolean isCast =
        !isTuple && declared != DataType.BYTEARRAY && ValueEncoding.of(declared).isSimple();
    Column column = isCast ? given.as(plan, ValueEncoding.of(declared)) : given;
    // It wraps a lone key that is declared a bytearray, and that is another type, in a tuple.
    boolean isWrapped =
        !isTuple && declared == DataType.BYTEARRAY && column.encoding != ValueEncoding.BYTEARRAY;
    column = (isWrapped ? column.boxed() : column).defined(plan);
    if (column.encoding == ValueEncoding.CHARARRAY) {
      // It also turns half a surrogate pair into a question mark, as printing does.
      column = column.with(plan.define(Expr.of(Type.CHARARRAY, "print", column.expr)));
    }
    add(
        column,
        column.expr.type == Type.DATUM ? sortable(column) : column.expr,
        declared,
        isDescending);
  }

  /** Adds a part of a join's key, which must be encoded alike on all sides. */
  void addForJoin(Column given, byte declared, boolean areAllBytearrays) {
    ValueEncoding own = ValueEncoding.of(declared);
    if (declared == DataType.BYTEARRAY ? areAllBytearrays : own.isSimple()) {
      Column column = given.as(plan, own).defined(plan);
      add(column, column.expr, declared, false);
      return;
    }
    Column column = given.boxed().defined(plan);
    Expr compared = sortable(column);
    if (declared != DataType.BYTEARRAY) {
      // As in Pig's replicated join, equal numbers or instants must also print the same.
      Expr isPresent = Expr.of(Type.BOOLEAN, "not", Expr.of(Type.BOOLEAN, "isNull", column.expr));
      compared =
          Expr.of(Type.BYTEARRAY, "concatenate", compared, column.shuffled(plan).expr)
              .where(isPresent);
    }
    add(column, compared, declared, false);
  }

  private static Expr sortable(Column column) {
    return Expr.of(Type.BYTEARRAY, "sortable", column.expr);
  }

  private void add(Column column, Expr compared, byte declared, boolean isDescending) {
    ArgumentAdapter hash =
        declared == DataType.BYTEARRAY && !isTuple
            ? ArgumentAdapter.HASH_OF_A_BYTEARRAY
            : ArgumentAdapter.HASH;
    parts.add(
        new Part(
            column,
            plan.define(compared),
            isDescending,
            column.expr.type == Type.DATUM ? hash : null));
  }

  /**
   * Keys with a null in them are equal only within one input of a COGROUP, whose number is given.
   */
  void keepNullsApart(Expr input) {
    List<Expr> nulls =
        parts.stream()
            .map(part -> Expr.of(Type.BOOLEAN, "isNull", part.compared))
            .collect(Collectors.toList());
    inputOfNulls = plan.define(input.where(Expr.of(Type.BOOLEAN, "or", nulls)));
  }

  /** The column {@code group}, from a column for each part. */
  Column asGroup(List<Column> columns) {
    return isGroupATuple ? Column.tuple(columns).defined(plan) : columns.get(0);
  }

  /** The parts as the script sees them. */
  List<Column> columns() {
    return parts.stream().map(part -> part.column).collect(Collectors.toList());
  }

  /** The parts as they leave a shuffle, where a lone datetime keeps the name of its zone. */
  List<Column> afterShuffle() {
    boolean isKept = !isTuple && parts.get(0).hash != ArgumentAdapter.HASH_OF_A_BYTEARRAY;
    return isKept ? columns() : Column.shuffled(plan, columns());
  }

  List<Expr> compared() {
    return parts.stream().map(part -> part.compared).collect(Collectors.toList());
  }

  /** The key as one value, whose bytes sort as it does. */
  Expr encoded() {
    List<Boolean> descending =
        parts.stream().map(part -> part.isDescending).collect(Collectors.toList());
    return Expr.of(Type.BYTEARRAY, Json.object("sortKey", descending), compared());
  }

  /** The same key on the rows of the aggregate that groups by it. */
  Key grouped() {
    Key output = new Key(plan, isTuple, isSerialised);
    for (Part part : parts) {
      Expr compared = plan.carried(0, part.compared);
      Expr seen =
          part.compared.equals(part.column.expr) ? compared : plan.carried(0, part.column.expr);
      output.parts.add(new Part(part.column.with(seen), compared, false, part.hash));
    }
    output.inputOfNulls = inputOfNulls == null ? null : plan.carried(0, inputOfNulls);
    return output;
  }

  private @Nullable Integer inJvm(
      Part part, @Nullable ArgumentAdapter adapter, ValueEncoding result) {
    return adapter == null ? null : (Integer) plan.id(part.column.adapted(plan, adapter, result));
  }

  Object describe() {
    List<Object> described = new ArrayList<>();
    for (Part part : parts) {
      boolean isInTuple =
          isTuple
              || part.hash == ArgumentAdapter.HASH_OF_A_BYTEARRAY
              || part.column.shape.type == DataType.TUPLE;
      ArgumentAdapter serialise =
          isInTuple ? ArgumentAdapter.SERIALISED_FIELD : ArgumentAdapter.SERIALISED_KEY;
      described.add(
          Json.object(
              "value", plan.id(part.compared),
              "isDescending", part.isDescending,
              "isRow", part.column.encoding == ValueEncoding.BYTEARRAYS,
              "hash", inJvm(part, part.hash, ValueEncoding.INT),
              "serialised",
                  inJvm(
                      part,
                      isSerialised && part.hash != null ? serialise : null,
                      ValueEncoding.BYTEARRAY)));
    }
    if (inputOfNulls != null) {
      described.add(
          Json.object(
              "value", plan.id(inputOfNulls), "hash", plan.id(Expr.constant(Type.INT, "null"))));
    }
    return Json.object(
        "parts",
        described,
        "isTuple",
        isTuple,
        "collation",
        isSerialised ? "serialised" : "byValue");
  }
}
