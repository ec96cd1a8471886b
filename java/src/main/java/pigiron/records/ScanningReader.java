package pigiron.records;

import java.io.IOException;
import java.util.Objects;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.jspecify.annotations.Nullable;
import pigiron.values.RowReader;

/** A record reader whose key is the record's offset and whose value a subclass makes. */
public abstract class ScanningReader extends RecordReader<LongWritable, Text> {
  private final LongWritable offset = new LongWritable();
  private final Text value = new Text();
  private @Nullable SplitScanner scanner;

  protected abstract SplitScanner open(FileSplit split, TaskAttemptContext context)
      throws IOException;

  protected abstract void read(RowReader row, Text value) throws IOException;

  @Override
  public final void initialize(InputSplit split, TaskAttemptContext context) throws IOException {
    close();
    scanner = open((FileSplit) split, context);
  }

  @Override
  public final boolean nextKeyValue() throws IOException {
    RowReader row = Objects.requireNonNull(scanner, "the reader is not initialised").next();
    if (row == null || !row.hasNumber()) {
      return false;
    }
    offset.set(row.number());
    read(row, value);
    return true;
  }

  @Override
  public final LongWritable getCurrentKey() {
    return offset;
  }

  @Override
  public final Text getCurrentValue() {
    return value;
  }

  @Override
  public final float getProgress() throws IOException {
    return scanner == null ? 0 : scanner.progress();
  }

  @Override
  public final void close() throws IOException {
    if (scanner != null) {
      scanner.close();
    }
  }
}
