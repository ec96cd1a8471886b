package pigiron.cli.compare;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import org.apache.pig.EvalFunc;
import org.apache.pig.builtin.OutputSchema;
import org.apache.pig.data.BagFactory;
import org.apache.pig.data.DataBag;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;

/**
 * Pairs stock's rows of one {@link Shape} with Pigiron's that have nearly the same numbers, and
 * gives the rest as differences. The rows come sorted by magnitude, so partners are near each
 * other.
 */
@OutputSchema("rows:{(kind:chararray, text:chararray, copies:long)}")
public final class Unmatched extends EvalFunc<DataBag> {
  static final String CLOSE = "close";

  private static final double RELATIVE_ERROR = 1e-10;

  /** A rounding error shows as a long tail of digits. Two short numbers that differ really do. */
  private static final int NOISY_DIGITS = 14;

  /** Bounds memory and time. A row that is pushed out counts as different. */
  private static final int MOST_WAITING = 1000;

  private static final class Row {
    final String text;
    final double magnitude;
    final Tuple numbers;

    /** How many more copies stock has than Pigiron. */
    long surplus;

    Row(Tuple shaped) throws IOException {
      text = (String) shaped.get(0);
      surplus = (Long) shaped.get(1);
      magnitude = (Double) shaped.get(3);
      numbers = (Tuple) shaped.get(4);
    }
  }

  @Override
  public DataBag exec(Tuple input) throws IOException {
    DataBag result = BagFactory.getInstance().newDefaultBag();
    Deque<Row> waiting = new ArrayDeque<>();
    long close = 0;
    for (Tuple shaped : (DataBag) input.get(0)) {
      Row row = new Row(shaped);
      while (!waiting.isEmpty()
          && (waiting.size() > MOST_WAITING
              || waiting.getFirst().magnitude < row.magnitude * (1 - 2 * RELATIVE_ERROR))) {
        result.add(difference(waiting.removeFirst()));
      }
      close += pair(row, waiting);
      if (row.surplus != 0) {
        waiting.addLast(row);
      }
      progress();
    }
    waiting.forEach(row -> result.add(difference(row)));
    if (close > 0) {
      result.add(TupleFactory.getInstance().newTuple(Arrays.asList(CLOSE, "", close)));
    }
    return result;
  }

  /** Cancels copies of a row against those of the other side, and returns how many. */
  private static long pair(Row row, Deque<Row> waiting) throws IOException {
    long paired = 0;
    for (Iterator<Row> others = waiting.iterator(); others.hasNext() && row.surplus != 0; ) {
      Row other = others.next();
      int sign = Long.signum(row.surplus);
      if (sign != Long.signum(other.surplus) && areClose(row.numbers, other.numbers)) {
        long copies = Math.min(Math.abs(row.surplus), Math.abs(other.surplus));
        paired += copies;
        row.surplus -= sign * copies;
        other.surplus += sign * copies;
        if (other.surplus == 0) {
          others.remove();
        }
      }
    }
    return paired;
  }

  private static boolean areClose(Tuple left, Tuple right) throws IOException {
    for (int i = 0; i < left.size(); i++) {
      String one = (String) left.get(i);
      String other = (String) right.get(i);
      double value = Double.parseDouble(one);
      if (!one.equals(other)
          && !(Math.abs(value - Double.parseDouble(other)) < RELATIVE_ERROR * Math.abs(value)
              && Math.max(digits(one), digits(other)) >= NOISY_DIGITS)) {
        return false;
      }
    }
    return true;
  }

  private static int digits(String number) {
    return new BigDecimal(number).precision();
  }

  private static Tuple difference(Row row) {
    String kind = row.surplus > 0 ? "on stock" : "with Pigiron";
    return TupleFactory.getInstance()
        .newTuple(Arrays.asList(kind, row.text, Math.abs(row.surplus)));
  }
}
