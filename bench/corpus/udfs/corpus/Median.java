package corpus;

import java.io.IOException;
import java.util.Arrays;
import org.apache.pig.EvalFunc;
import org.apache.pig.data.DataBag;
import org.apache.pig.data.Tuple;

/** The upper median of a bag of longs, which must not be empty. */
public final class Median extends EvalFunc<Long> {
  @Override
  public Long exec(Tuple input) throws IOException {
    DataBag bag = (DataBag) input.get(0);
    long[] values = new long[(int) bag.size()];
    int next = 0;
    for (Tuple tuple : bag) {
      values[next++] = (Long) tuple.get(0);
    }
    Arrays.sort(values);
    return values[values.length / 2];
  }
}
