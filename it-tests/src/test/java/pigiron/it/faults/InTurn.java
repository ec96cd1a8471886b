package pigiron.it.faults;

import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.pig.impl.io.PigNullableWritable;

/** Deals rows to the reducers in turn. PARTITION BY cannot name a nested class. */
public class InTurn extends Partitioner<PigNullableWritable, Writable> {
  private int rows;

  @Override
  public int getPartition(PigNullableWritable key, Writable value, int reducers) {
    return rows++ % reducers;
  }
}
