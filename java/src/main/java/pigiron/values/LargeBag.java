package pigiron.values;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.pig.data.DefaultAbstractBag;
import org.apache.pig.data.Tuple;
import org.apache.pig.impl.util.UDFContext;

/** A bag whose first tuples are in {@link BagRuns}, and are read whenever they are asked for. */
final class LargeBag extends DefaultAbstractBag {
  private static final long serialVersionUID = 1L;

  private final List<byte[]> runs;

  /** A STREAM reads its rows on another thread, which does not know the job. */
  private final transient Configuration conf = UDFContext.getUDFContext().getJobConf();

  LargeBag(List<byte[]> runs, List<Tuple> lastTuples) {
    this.runs = runs;
    mContents = lastTuples;
    mSize = runs.stream().mapToLong(BagRuns::rows).sum() + lastTuples.size();
  }

  /** Writes the references to the runs, and returns the other tuples. */
  Iterable<Tuple> afterRuns(RowWriter out) throws IOException {
    for (byte[] run : runs) {
      out.write(run);
    }
    return mContents;
  }

  @Override
  public Iterator<Tuple> iterator() {
    Iterator<byte[]> unread = runs.iterator();
    Iterator<Tuple> last = mContents.iterator();
    return new Iterator<Tuple>() {
      private ByteBuffer run = ByteBuffer.allocate(0);

      @Override
      public boolean hasNext() {
        return run.hasRemaining() || unread.hasNext() || last.hasNext();
      }

      @Override
      public Tuple next() {
        try {
          if (!run.hasRemaining() && unread.hasNext()) {
            run = ByteBuffer.wrap(BagRuns.load(unread.next(), conf)).order(ByteOrder.LITTLE_ENDIAN);
            reportProgress();
          }
          return run.hasRemaining()
              ? (Tuple) Objects.requireNonNull(Datums.read(run))
              : last.next();
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    };
  }

  @Override
  public void clear() {
    super.clear();
    runs.clear();
  }

  @Override
  public long spill() {
    return 0;
  }

  @Override
  public boolean isSorted() {
    return false;
  }

  @Override
  public boolean isDistinct() {
    return false;
  }
}
