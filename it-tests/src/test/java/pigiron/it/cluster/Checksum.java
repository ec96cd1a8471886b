package pigiron.it.cluster;

import java.io.IOException;
import org.apache.pig.AccumulatorEvalFunc;
import org.apache.pig.data.DataBag;
import org.apache.pig.data.Tuple;

/** A number that depends on every field of a bag's tuples, and on their order. */
public final class Checksum extends AccumulatorEvalFunc<Long> {
  private long sum;

  static long with(long sum, Object field) {
    return 31 * sum + field.hashCode();
  }

  @Override
  public void accumulate(Tuple arguments) throws IOException {
    for (Tuple tuple : (DataBag) arguments.get(0)) {
      for (Object field : tuple.getAll()) {
        sum = with(sum, field);
      }
    }
  }

  @Override
  public Long getValue() {
    return sum;
  }

  @Override
  public void cleanup() {
    sum = 0;
  }
}
