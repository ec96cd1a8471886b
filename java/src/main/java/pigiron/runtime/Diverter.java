package pigiron.runtime;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import org.apache.pig.data.DataByteArray;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;
import org.apache.pig.impl.plan.OperatorKey;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a replicated input out of the heap, where Pig's join would hold all of it. Only a task's
 * first few blocks go on to that join; the rest go to a {@link BlockFile}, and its path follows.
 */
public final class Diverter extends Pump {
  private static final long serialVersionUID = 1L;
  private static final int MOST_PASSED_BYTES = 256 << 10;

  private final long blockKey;
  private final String directory;
  private transient long bytes;
  private transient BlockFile.@Nullable Writer file;
  private transient @Nullable Tuple waiting;

  public Diverter(OperatorKey key, long blockKey, String directory) {
    super(key);
    this.blockKey = blockKey;
    this.directory = directory;
    declare(Collections.emptyList(), Collections.emptyList());
  }

  @Override
  void accept(Tuple keyedBlock) throws IOException {
    byte[] block = ((DataByteArray) keyedBlock.get(1)).get();
    bytes += block.length;
    if (bytes <= MOST_PASSED_BYTES) {
      waiting = keyedBlock;
      return;
    }
    if (file == null) {
      file = new BlockFile.Writer(directory);
    }
    file.append(block);
  }

  @Override
  void end() throws IOException {
    if (file != null) {
      waiting = TupleFactory.getInstance().newTuple(Arrays.asList(blockKey, file.finish()));
    }
  }

  @Override
  @Nullable Tuple next() {
    Tuple next = waiting;
    waiting = null;
    return next;
  }

  @Override
  Pump copy() {
    return new Diverter(newKey(), blockKey, directory);
  }

  @Override
  public String name() {
    return getAliasString() + "Pigiron: further blocks to a file - " + mKey;
  }
}
