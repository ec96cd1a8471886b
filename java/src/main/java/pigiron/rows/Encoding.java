package pigiron.rows;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;
import org.jspecify.annotations.Nullable;

/**
 * A column's form and, for a type that has no native form but was read from text, the cast that is
 * still owed. Such a column stays the bytes that were read until Pig needs the value.
 */
public final class Encoding implements Serializable {
  private static final long serialVersionUID = 1L;

  public final Form form;
  private final @Nullable PhysicalPlan cast;

  public Encoding(Form form) {
    this.form = form;
    this.cast = null;
  }

  /** Bytes that the plan, given a tuple of them alone, casts. */
  public Encoding(PhysicalPlan cast) {
    this.form = Form.OPAQUE;
    this.cast = cast;
  }

  /** Whether the form alone says what the column holds. */
  public boolean isSettled() {
    return cast == null;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Encoding
        && form == ((Encoding) other).form
        && Objects.equals(cast, ((Encoding) other).cast);
  }

  @Override
  public int hashCode() {
    return Objects.hash(form, cast);
  }

  public @Nullable Object read(RowReader in) throws IOException {
    if (cast == null) {
      return form.read(in);
    }
    Object bytes = Form.BYTEARRAY.read(in);
    return bytes == null
        ? null
        : Routine.evaluate(cast, TupleFactory.getInstance().newTuple(bytes));
  }

  /** Reads one row, with a field for each column. */
  public static Tuple readTuple(Encoding[] columns, RowReader in) throws IOException {
    List<@Nullable Object> fields = new ArrayList<>(columns.length);
    for (Encoding column : columns) {
      fields.add(column.read(in));
    }
    return TupleFactory.getInstance().newTupleNoCopy(fields);
  }
}
