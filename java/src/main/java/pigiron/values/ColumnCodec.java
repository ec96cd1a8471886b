package pigiron.values;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.data.DataBag;
import org.apache.pig.data.DataType;
import org.apache.pig.data.InterSedes;
import org.apache.pig.data.InterSedesFactory;
import org.apache.pig.data.NonSpillableDataBag;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;
import org.joda.time.DateTime;
import org.jspecify.annotations.Nullable;

/**
 * How a native column is read back as Pig's values: its encoding, and the steps that are still
 * owed.
 */
public final class ColumnCodec implements Serializable {
  private static final long serialVersionUID = 1L;

  public final ValueEncoding encoding;

  /** A value without a native form that was read from text stays that text until Pig needs it. */
  private final @Nullable PhysicalPlan cast;

  /** Whether stock Pig would have serialised the value by now. */
  private final boolean isShuffled;

  /** If the column is a bag that the engine has collected, the columns of its rows; else empty. */
  public final List<ColumnCodec> bagColumns;

  public ColumnCodec(ValueEncoding encoding) {
    this(encoding, null, false, Collections.emptyList());
  }

  /** Bytes that the plan, given a tuple of them alone, casts. */
  public ColumnCodec(PhysicalPlan cast) {
    this(ValueEncoding.OPAQUE, cast, false, Collections.emptyList());
  }

  /** A bag, as a list of sort keys and rows in turn. */
  public ColumnCodec(List<ColumnCodec> bagColumns) {
    this(ValueEncoding.OPAQUE, null, false, bagColumns);
  }

  private ColumnCodec(
      ValueEncoding encoding,
      @Nullable PhysicalPlan cast,
      boolean isShuffled,
      List<ColumnCodec> bagColumns) {
    this.encoding = encoding;
    this.cast = cast;
    this.isShuffled = isShuffled;
    this.bagColumns = bagColumns;
  }

  /**
   * The column after an operator that stock Pig shuffles for. Its shuffle reduces a datetime's zone
   * to an offset and rebuilds a map in another order, and ours must too, whether it shuffles or
   * not.
   */
  public ColumnCodec shuffled() {
    boolean mayChange = encoding == ValueEncoding.OPAQUE || encoding == ValueEncoding.OPAQUES;
    return mayChange ? new ColumnCodec(encoding, cast, true, bagColumns) : this;
  }

  /** Whether a null in the column is all that stands for a null value. */
  public boolean showsNulls() {
    return cast == null;
  }

  /** Whether the encoding alone says what the column holds. */
  public boolean isSettled() {
    return cast == null && !isShuffled && bagColumns.isEmpty();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ColumnCodec
        && encoding == ((ColumnCodec) other).encoding
        && isShuffled == ((ColumnCodec) other).isShuffled
        && bagColumns.equals(((ColumnCodec) other).bagColumns)
        && Objects.equals(cast, ((ColumnCodec) other).cast);
  }

  @Override
  public int hashCode() {
    return Objects.hash(encoding, cast, isShuffled);
  }

  public @Nullable Object read(RowReader in) throws IOException {
    if (!bagColumns.isEmpty()) {
      return readBag(in);
    }
    Object value = (cast == null ? encoding : ValueEncoding.BYTEARRAY).read(in);
    if (cast != null && value != null) {
      value = PigExpressions.evaluate(cast, TupleFactory.getInstance().newTuple(value));
    }
    return isShuffled ? asAfterShuffle(value) : value;
  }

  private @Nullable DataBag readBag(RowReader in) throws IOException {
    int length = in.length();
    ColumnCodec[] columns = bagColumns.toArray(new ColumnCodec[0]);
    List<Tuple> rows = new ArrayList<>();
    for (int end = in.skip(0) + length; in.skip(0) < end; ) {
      // This passes over the sort key, and over the length of the row.
      in.skip(in.length());
      in.length();
      rows.add(readRow(columns, in));
    }
    return length < 0 ? null : new NonSpillableDataBag(rows);
  }

  /** Reads one row, which without a schema is held in one column. */
  public static Tuple readRow(ColumnCodec[] columns, RowReader in) throws IOException {
    return columns[0].encoding.isRow()
        ? (Tuple) Objects.requireNonNull(columns[0].read(in))
        : readTuple(columns, in);
  }

  private static @Nullable Object asAfterShuffle(@Nullable Object value) throws IOException {
    if (!(value instanceof DateTime || DataType.isComplex(value))) {
      return value;
    }
    InterSedes sedes = InterSedesFactory.getInterSedesInstance();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    sedes.writeDatum(new DataOutputStream(bytes), value);
    return sedes.readDatum(new DataInputStream(new ByteArrayInputStream(bytes.toByteArray())));
  }

  /** Reads one row, with a field for each column. */
  public static Tuple readTuple(ColumnCodec[] columns, RowReader in) throws IOException {
    List<@Nullable Object> fields = new ArrayList<>(columns.length);
    for (ColumnCodec column : columns) {
      fields.add(column.read(in));
    }
    return TupleFactory.getInstance().newTupleNoCopy(fields);
  }
}
