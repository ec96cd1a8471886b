package pigiron.runtime;

import java.io.IOException;
import java.util.function.Consumer;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.jspecify.annotations.Nullable;
import pigiron.io.FileSource;

/**
 * Stands for all rows of a split. Pig's loader hands it to the next operator, which is ours and
 * reads them; it is its own record reader, so that Hadoop sees that operator's progress.
 */
final class SplitToken extends RecordReader<LongWritable, SplitToken> {
  final FileSplit split;
  TaskAttemptContext context;

  /** Takes the number of rows once they are read. */
  Consumer<Long> onRead = rows -> {};

  volatile @Nullable FileSource source;
  private boolean isGiven;

  SplitToken(FileSplit split, TaskAttemptContext context) {
    this.split = split;
    this.context = context;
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
  public float getProgress() throws IOException {
    FileSource reading = source;
    return reading == null ? 0 : reading.progress();
  }

  @Override
  public void close() {}
}
