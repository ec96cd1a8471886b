package pigiron.runtime.exchange;

import java.io.IOException;
import java.util.Arrays;
import org.apache.pig.data.DataByteArray;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;

/**
 * Formatted records on their way to our storer, as a tuple that survives a UNION's temporary file.
 */
public final class TextBlock {
  private static final Long MARK = 0x5069_6769_726F_6E21L;

  private TextBlock() {}

  static Tuple wrap(byte[] text, int rows) {
    return TupleFactory.getInstance().newTuple(Arrays.asList(MARK, rows, new DataByteArray(text)));
  }

  public static boolean is(Tuple tuple) throws IOException {
    return tuple.size() == 3 && MARK.equals(tuple.get(0)) && tuple.get(2) instanceof DataByteArray;
  }

  public static int rows(Tuple block) throws IOException {
    return (Integer) block.get(1);
  }

  public static byte[] text(Tuple block) throws IOException {
    return ((DataByteArray) block.get(2)).get();
  }
}
