package pigiron.runtime;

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
import pigiron.rows.Encoding;
import pigiron.rows.RowReader;

/** Turns a stage's output into tuples. */
public abstract class Outlet implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The tuples for one piece of output. */
  abstract Tuples open(byte[] output, int rows);

  /** Gives tuples, then null. */
  interface Tuples {
    @Nullable Tuple next() throws IOException;
  }

  /** Typed tuples, for Pig's own operators. */
  public static Outlet rows(List<Encoding> encodings) {
    Encoding[] columns = encodings.toArray(new Encoding[0]);
    boolean isListed = columns[0].form.isRow();
    return new Outlet() {
      private static final long serialVersionUID = 1L;

      @Override
      Tuples open(byte[] output, int rows) {
        RowReader in = new RowReader(output);
        int[] left = {rows};
        return () ->
            left[0]-- <= 0
                ? null
                : isListed ? (Tuple) columns[0].read(in) : Encoding.readTuple(columns, in);
      }
    };
  }

  /** Blocks of text, for our storer. */
  public static Outlet text() {
    return new OneTuple() {
      private static final long serialVersionUID = 1L;

      @Override
      Tuple wrap(byte[] output, int rows) {
        return TextBlock.wrap(output, rows);
      }
    };
  }

  /** Blocks under a fixed key, for a SPLIT, a UNION or an {@link Announcer}. */
  public static Outlet blocks(long key) {
    return new OneTuple() {
      private static final long serialVersionUID = 1L;

      @Override
      Tuple wrap(byte[] output, int rows) {
        return keyed(key, output);
      }
    };
  }

  /** Blocks for a shuffle. */
  public static Outlet shuffled(BlockKeys keys) {
    return new OneTuple() {
      private static final long serialVersionUID = 1L;

      @Override
      Tuple wrap(byte[] output, int rows) {
        return keyed(keys.of(new RowReader(output).partition()), output);
      }
    };
  }

  private static Tuple keyed(long key, byte[] block) {
    return TupleFactory.getInstance().newTuple(Arrays.asList(key, new DataByteArray(block)));
  }

  private abstract static class OneTuple extends Outlet {
    private static final long serialVersionUID = 1L;

    abstract Tuple wrap(byte[] output, int rows);

    @Override
    final Tuples open(byte[] output, int rows) {
      Iterator<Tuple> one = Collections.singleton(wrap(output, rows)).iterator();
      return () -> one.hasNext() ? one.next() : null;
    }
  }
}
