package pigiron.runtime;

import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.pig.impl.io.PigNullableWritable;

/**
 * Sends a block to its partition's reducer. Having a partitioner also keeps Pig from merging the
 * reducer with another job's, and Tez from changing the number of reducers.
 */
public final class BlockPartitioner extends Partitioner<PigNullableWritable, Writable> {
  /** The most partitions that a key can name. */
  public static final int MOST_PARTITIONS = 1 << 20;

  /**
   * Sorts by partition, then turn. The rest is random, to give each block a group of its own: Pig's
   * bags size themselves by their first tuples, and run out of memory on larger ones.
   */
  static long key(int partition, int turn) {
    return ((long) partition << 42)
        | ((long) turn << 34)
        | ThreadLocalRandom.current().nextLong(1L << 34);
  }

  @Override
  public int getPartition(PigNullableWritable key, Writable block, int reducers) {
    return (int) (((Long) key.getValueAsPigType() >> 42) % reducers);
  }
}
