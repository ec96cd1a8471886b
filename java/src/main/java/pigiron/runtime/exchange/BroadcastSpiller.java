package pigiron.runtime.exchange;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import org.apache.pig.PigConstants;
import org.apache.pig.data.DataByteArray;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;
import org.apache.pig.impl.plan.OperatorKey;
import org.apache.pig.impl.util.UDFContext;
import org.jspecify.annotations.Nullable;
import pigiron.runtime.BufferingOperator;

/**
 * Keeps a broadcast out of the heap, where Pig's replicated join would hold all of it. Only a
 * task's first few blocks go on to that join; the rest go to a {@link BlockFile}, and its path
 * follows. Either is sent as the broadcast's number and a tuple of the order and the block or path.
 */
public final class BroadcastSpiller extends BufferingOperator {
  private static final long serialVersionUID = 1L;
  private static final int MOST_PASSED_BYTES = 256 << 10;
  private static final int GENEROUS_TASKS = 16;

  private final long broadcast;
  private final String directory;
  private transient long bytes;
  private transient BlockFile.@Nullable Writer file;
  private transient @Nullable Object orderOfFile;
  private transient @Nullable Tuple waiting;

  public BroadcastSpiller(OperatorKey key, long broadcast, String directory) {
    super(key);
    this.broadcast = broadcast;
    this.directory = directory;
    declare(Collections.emptyList(), Collections.emptyList());
  }

  @Override
  protected void accept(Tuple orderedBlock) throws IOException {
    byte[] block = ((DataByteArray) orderedBlock.get(1)).get();
    bytes += block.length;
    if (bytes <= passedBytes()) {
      send(orderedBlock);
      return;
    }
    if (file == null) {
      file = new BlockFile.Writer(directory);
      orderOfFile = orderedBlock.get(0);
    }
    file.append(block);
  }

  /** Later tasks pass less, so that all of them together pass a few tens of megabytes at most. */
  private static long passedBytes() {
    long task = UDFContext.getUDFContext().getJobConf().getLong(PigConstants.TASK_INDEX, 0);
    return (long) MOST_PASSED_BYTES * GENEROUS_TASKS / (GENEROUS_TASKS + task);
  }

  @Override
  protected void end() throws IOException {
    if (file != null) {
      send(TupleFactory.getInstance().newTuple(Arrays.asList(orderOfFile, file.finish())));
    }
  }

  private void send(Tuple entry) {
    waiting = TupleFactory.getInstance().newTuple(Arrays.asList(broadcast, entry));
  }

  @Override
  protected @Nullable Tuple next() {
    Tuple next = waiting;
    waiting = null;
    return next;
  }

  @Override
  protected BufferingOperator copy() {
    return new BroadcastSpiller(newKey(), broadcast, directory);
  }

  @Override
  public String name() {
    return getAliasString() + "Pigiron: further blocks to a file - " + mKey;
  }
}
