package pigiron.runtime;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.pig.data.DataByteArray;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;
import org.apache.pig.impl.plan.OperatorKey;
import org.jspecify.annotations.Nullable;
import pigiron.rows.Form;
import pigiron.rows.RowWriter;

/** Gathers Pig's rows into batches for a stage. */
public final class RowPacker extends Pump {
  private static final long serialVersionUID = 1L;

  private final Form[] forms;
  private transient @Nullable RowWriter batch;
  private transient boolean hasEnded;

  public RowPacker(OperatorKey key, List<Form> forms) {
    super(key);
    this.forms = forms.toArray(new Form[0]);
    declare(Collections.emptyList(), Collections.emptyList());
  }

  @Override
  void accept(Tuple row) throws IOException {
    if (batch == null) {
      batch = new RowWriter();
    }
    if (forms[0].isRow()) {
      forms[0].write(row, batch);
    } else if (row.size() > forms.length) {
      throw new IOException(
          String.format(
              "a row of %s has %d fields and its schema %d, so a join would lose some: %s. Mend the"
                  + " schema of the UDF or loader that made it, or name the wanted columns in a"
                  + " FOREACH before the join",
              getAlias(), row.size(), forms.length, row));
    } else {
      for (int i = 0; i < forms.length; i++) {
        forms[i].write(i < row.size() ? row.get(i) : null, batch);
      }
    }
    batch.endRow();
  }

  @Override
  void end() {
    hasEnded = true;
  }

  @Override
  @Nullable Tuple next() {
    boolean isDue = batch != null && (hasEnded ? !batch.isEmpty() : batch.isFull());
    return batch != null && isDue
        ? TupleFactory.getInstance().newTuple(new DataByteArray(batch.drain()))
        : null;
  }

  @Override
  Pump copy() {
    return new RowPacker(newKey(), Arrays.asList(forms));
  }

  @Override
  public String name() {
    return getAliasString() + "Pigiron: rows from Pig - " + mKey;
  }
}
