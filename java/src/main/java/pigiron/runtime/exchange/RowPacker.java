package pigiron.runtime.exchange;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.pig.data.DataByteArray;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;
import org.apache.pig.impl.plan.OperatorKey;
import org.jspecify.annotations.Nullable;
import pigiron.runtime.BufferingOperator;
import pigiron.values.RowWriter;
import pigiron.values.ValueEncoding;

/** Gathers Pig's rows into batches for a stage, with only the columns that the stage uses. */
public final class RowPacker extends BufferingOperator {
  private static final long serialVersionUID = 1L;

  private final ValueEncoding[] encodings;
  private final int[] columns;

  /** Whether a row with more fields than the schema is an error, because they would be lost. */
  private final boolean checksWidth;

  private transient @Nullable RowWriter batch;
  private transient boolean hasEnded;

  /** There is an encoding for each column of the schema. */
  public RowPacker(
      OperatorKey key, List<ValueEncoding> encodings, int[] columns, boolean checksWidth) {
    super(key);
    this.encodings = encodings.toArray(new ValueEncoding[0]);
    this.columns = columns.clone();
    this.checksWidth = checksWidth;
    declare(Collections.emptyList(), Collections.emptyList());
  }

  @Override
  protected void accept(Tuple row) throws IOException {
    if (batch == null) {
      batch = new RowWriter();
    }
    boolean isWhole = encodings[0].isRow();
    if (checksWidth && !isWhole && row.size() > encodings.length) {
      throw new IOException(
          String.format(
              "a row of %s has %d fields and its schema %d, so some would be lost: %s. Mend the"
                  + " schema of the UDF or loader that made it, or name the wanted columns in a"
                  + " FOREACH first",
              getAlias(), row.size(), encodings.length, row));
    }
    for (int column : columns) {
      encodings[column].write(isWhole ? row : column < row.size() ? row.get(column) : null, batch);
    }
    batch.endRow();
  }

  @Override
  protected void end() {
    hasEnded = true;
  }

  @Override
  protected @Nullable Tuple next() {
    boolean isDue = batch != null && (hasEnded ? !batch.isEmpty() : batch.isFull());
    if (batch == null || !isDue) {
      return null;
    }
    return TupleFactory.getInstance().newTuple(new DataByteArray(batch.drain()));
  }

  @Override
  protected BufferingOperator copy() {
    return new RowPacker(newKey(), Arrays.asList(encodings), columns, checksWidth);
  }

  @Override
  public String name() {
    return getAliasString() + "Pigiron: rows from Pig - " + mKey;
  }
}
