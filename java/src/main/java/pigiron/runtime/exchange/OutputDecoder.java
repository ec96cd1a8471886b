package pigiron.runtime.exchange;

import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.pig.data.DataByteArray;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;
import org.jspecify.annotations.Nullable;
import pigiron.bridge.Stage;
import pigiron.values.RowReader;
import pigiron.values.ValueEncoding;

/** Turns a stage's output into tuples. */
public final class OutputDecoder implements Serializable {
  private static final long serialVersionUID = 1L;

  /** What a stage gives. */
  public enum Kind {
    /** Typed tuples, for Pig's own operators. */
    ROWS,
    /** Blocks of text, for our storer. */
    TEXT,
    /** Each block after its order, for a SPLIT, a UNION or a broadcast. */
    BLOCKS,
    /** Each block after its key in a shuffle. */
    KEYED_BLOCKS
  }

  /** Gives tuples, then null. */
  public interface Tuples {
    @Nullable Tuple next() throws IOException;
  }

  private final Kind kind;
  private final ValueEncoding[] columns;

  /** Only rows have columns. */
  public OutputDecoder(Kind kind, List<ValueEncoding> columns) {
    this.kind = kind;
    this.columns = columns.toArray(new ValueEncoding[0]);
  }

  /** The tuples for one piece of output. */
  public Tuples open(Stage.Output output) {
    if (kind != Kind.ROWS) {
      Iterator<Tuple> one = Collections.singleton(wrap(output)).iterator();
      return () -> one.hasNext() ? one.next() : null;
    }
    RowReader in = new RowReader(output.bytes);
    int[] left = {output.rows};
    return () -> left[0]-- <= 0 ? null : ValueEncoding.readRow(columns, in);
  }

  private Tuple wrap(Stage.Output output) {
    if (kind == Kind.TEXT) {
      return TextBlock.wrap(output.bytes, output.rows);
    }
    Object key =
        kind == Kind.BLOCKS
            ? new DataByteArray(output.order)
            : BlockKeys.of(output.order, output.reducer);
    return TupleFactory.getInstance().newTuple(Arrays.asList(key, new DataByteArray(output.bytes)));
  }
}
