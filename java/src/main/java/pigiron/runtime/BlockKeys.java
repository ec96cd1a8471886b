package pigiron.runtime;

import java.io.Serializable;
import java.util.concurrent.ThreadLocalRandom;

/** The keys under which one input's blocks go through a shuffle. */
public final class BlockKeys implements Serializable {
  private static final long serialVersionUID = 1L;

  private final int partitionBits;
  private final int turnBits;
  private final int turn;

  /** Within a partition, the blocks of a lower {@code turn} arrive first. */
  public BlockKeys(int partitions, int turns, int turn) {
    this.partitionBits = Integer.SIZE - Integer.numberOfLeadingZeros(partitions - 1);
    this.turnBits = Integer.SIZE - Integer.numberOfLeadingZeros(turns - 1);
    this.turn = turn;
  }

  /**
   * The low half, which is Hadoop's hash of a long, is the partition. The high half sorts by
   * partition, then turn. Its other bits are random, to give each block a group of its own: Pig's
   * bags size themselves by their first tuples, and run out of memory on larger ones.
   */
  long of(int partition) {
    int spare = Integer.SIZE - 1 - partitionBits - turnBits;
    long order = (((long) partition << turnBits) | turn) << spare;
    return ((order | ThreadLocalRandom.current().nextLong(1L << spare)) << Integer.SIZE)
        | partition;
  }
}
