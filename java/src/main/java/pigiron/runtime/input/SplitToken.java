package pigiron.runtime.input;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;

/**
 * Stands for all rows of a split. Pig's loader hands it to the next operator, which is ours and
 * reads them; it is its own record reader, so that Hadoop sees that operator's progress.
 */
public final class SplitToken extends RecordReader<LongWritable, SplitToken> {
  public final FileSplit split;
  TaskAttemptContext context;

  /** Takes the number of rows once they are read. */
  public Consumer<Long> onRead = rows -> {};

  /** How much of the split has been read, from 0 to 1. */
  public AtomicReference<Supplier<Float>> progress = new AtomicReference<>(() -> 0f);

  private boolean isGiven;

  SplitToken(FileSplit split, TaskAttemptContext context) {
    this.split = split;
    this.context = context;
  }

  /**
   * The token as it travels in a tuple, in the JDK's and Hadoop's classes only. Pig makes the
   * loader and the operator with different class loaders, which may each have a copy of this class.
   */
  Object[] pack() {
    return new Object[] {split, context, onRead, progress};
  }

  @SuppressWarnings("unchecked")
  public static SplitToken unpack(Object[] parts) {
    SplitToken token = new SplitToken((FileSplit) parts[0], (TaskAttemptContext) parts[1]);
    token.onRead = (Consumer<Long>) parts[2];
    token.progress = (AtomicReference<Supplier<Float>>) parts[3];
    return token;
  }

  @Override
  public void initialize(InputSplit ignored, TaskAttemptContext context) {
    this.context = context;
  }

  @Override
  public boolean nextKeyValue() {
    boolean isFirst = !isGiven;
    isGiven = true;
    return isFirst;
  }

  @Override
  public LongWritable getCurrentKey() {
    return new LongWritable(split.getStart());
  }

  @Override
  public SplitToken getCurrentValue() {
    return this;
  }

  @Override
  public float getProgress() {
    return Objects.requireNonNull(progress.get()).get();
  }

  @Override
  public void close() {}
}
