package pigiron.runtime.exchange;

import java.util.Arrays;
import org.apache.pig.data.DataByteArray;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;

/**
 * The keys under which blocks go through Pig's shuffle.
 *
 * <p>A key sorts as the engine says, and no two blocks share one. That matters, because Pig's bags
 * size themselves by their first tuples and run out of memory on larger ones. A key's last bytes
 * are chosen so that its hash is the block's reducer, and so Hadoop's own partitioner routes it.
 */
final class BlockKeys {
  /** The bytes of an order that give the branch, the partition and the input. */
  private static final int PREFIX = 12;

  /** Java's hashes are sums of powers of 31, of which this many make up any int. */
  private static final int HASH_DIGITS = 7;

  private BlockKeys() {}

  /**
   * MapReduce sorts a shorter field first, so the prefix, whose length is fixed, is a field alone.
   */
  static Tuple of(byte[] order, int reducer) {
    byte[] rest = Arrays.copyOfRange(order, PREFIX, order.length + HASH_DIGITS);
    Arrays.fill(rest, rest.length - HASH_DIGITS, rest.length, (byte) 'A');
    Tuple key =
        TupleFactory.getInstance()
            .newTuple(Arrays.asList(new DataByteArray(order, 0, PREFIX), new DataByteArray(rest)));
    long missing = Integer.toUnsignedLong(reducer - key.hashCode());
    for (int at = rest.length - 1; missing > 0; at--, missing /= 31) {
      rest[at] = (byte) (rest[at] + missing % 31);
    }
    return key;
  }
}
