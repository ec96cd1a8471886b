package pigiron.translate;

import java.util.ArrayList;
import java.util.Collections;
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

  Key(PlanBuilder plan, boolean isTuple, boolean isSerialised) {
    this.plan = plan;
    this.isTuple = isTuple;
    this.isSerialised = isSerialised;
  }

  /** Adds a part whose values are equal if they compare as equal. */
  void add(Column given, byte declared, boolean isDescending) throws Unsupported {
    checkSimple(given, declared);
    // Pig's shuffle casts a lone key to its declared class, whatever a UDF or a loader gave.
    boolean isCast =
        !isTuple && declared != DataType.BYTEARRAY && ValueEncoding.of(declared).isNative();
    Column column = (isCast ? given.as(plan, ValueEncoding.of(declared)) : given).defined(plan);
    if (column.encoding() == ValueEncoding.CHARARRAY) {
      // It also turns half a surrogate pair into a question mark, as printing does.
      column = column.with(plan.define(Expr.of(Type.CHARARRAY, "print", column.expr)));
    }
    boolean isNative =
        column.encoding().isNative() || column.encoding() == ValueEncoding.BYTEARRAYS;
    add(column, isNative ? column.encoding() : ValueEncoding.SORTABLE, declared, isDescending);
  }

  /** Adds a part of a join's key, whose encoding must be the same on all sides. */
  void addForJoin(Column column, byte declared) throws Unsupported {
    checkSimple(column, declared);
    ValueEncoding own = ValueEncoding.of(declared);
    ValueEncoding compared =
        own == ValueEncoding.BYTEARRAY
            ? ValueEncoding.OPAQUE
            : own.isNative() ? own : ValueEncoding.SORTABLE_AS_PRINTED;
    add(column.defined(plan), compared, declared, false);
  }

  private void add(Column column, ValueEncoding compared, byte declared, boolean isDescending) {
    boolean isNative =
        compared.isNative() || compared.isRow() || column.encoding() == ValueEncoding.BYTEARRAY;
    boolean isBytes = declared == DataType.BYTEARRAY && !column.encoding().isRow();
    ArgumentAdapter hash =
        isBytes && !isTuple ? ArgumentAdapter.HASH_OF_A_BYTEARRAY : ArgumentAdapter.HASH;
    parts.add(
        new Part(
            column,
            plan.define(column.as(plan, compared).expr),
            isDescending,
            isNative ? null : hash));
  }

  private static void checkSimple(Column column, byte declared) throws Unsupported {
    if (DataType.isComplex(declared) && !column.encoding().isRow()) {
      throw new Unsupported("its key is or holds a " + DataType.findTypeName(declared));
    }
  }

  /** The parts as the script sees them. */
  List<Column> columns() {
    return parts.stream().map(part -> part.column).collect(Collectors.toList());
  }

  /** The parts as they leave a shuffle, where a lone datetime keeps the name of its zone. */
  List<Column> afterShuffle() {
    boolean isKept = !isTuple && parts.get(0).hash != ArgumentAdapter.HASH_OF_A_BYTEARRAY;
    return isKept ? columns() : Column.map(columns(), Column::shuffled);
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
    return output;
  }

  private @Nullable Integer inJvm(
      Part part, @Nullable ArgumentAdapter adapter, ValueEncoding result) {
    return adapter == null
        ? null
        : (Integer)
            plan.id(Column.adapted(plan, Collections.singletonList(part.column), adapter, result));
  }

  Object describe() {
    List<Object> described = new ArrayList<>();
    for (Part part : parts) {
      boolean isInTuple = isTuple || part.hash == ArgumentAdapter.HASH_OF_A_BYTEARRAY;
      ArgumentAdapter serialise =
          isInTuple ? ArgumentAdapter.SERIALISED_FIELD : ArgumentAdapter.SERIALISED_KEY;
      described.add(
          Json.object(
              "value", plan.id(part.compared),
              "isDescending", part.isDescending,
              "isRow", part.column.encoding() == ValueEncoding.BYTEARRAYS,
              "hash", inJvm(part, part.hash, ValueEncoding.INT),
              "serialised",
                  inJvm(
                      part,
                      isSerialised && part.hash != null ? serialise : null,
                      ValueEncoding.BYTEARRAY)));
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
