package pigiron.storage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.pig.data.DataByteArray;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Dialect;
import pigiron.records.ScanningReader;
import pigiron.records.SplitScanner;
import pigiron.runtime.TaskCounters;
import pigiron.runtime.input.FirstHeader;
import pigiron.runtime.input.TextFiles;
import pigiron.values.RowReader;
import pigiron.values.ValueEncoding;

/**
 * Feeds stock's {@code getNext} fields that Rust has cut. Its line is nothing but delimiters, so
 * the offset at which stock asks for a field is that field's number.
 */
final class FieldReader extends ScanningReader {
  private final Dialect dialect;
  private final LoadShape shape;
  private final byte delimiter;
  private final List<@Nullable DataByteArray> fields = new ArrayList<>();
  private byte[] delimiters = new byte[0];

  private FieldReader(Dialect dialect, LoadShape shape, byte delimiter) {
    this.dialect = dialect;
    this.shape = shape;
    this.delimiter = delimiter;
  }

  static InputFormat<LongWritable, Text> format(Dialect dialect, LoadShape shape, byte delimiter) {
    return new TextFiles<Text>(dialect) {
      @Override
      public RecordReader<LongWritable, Text> createRecordReader(
          InputSplit split, TaskAttemptContext context) {
        return new FieldReader(dialect, shape, delimiter);
      }
    };
  }

  @Override
  protected SplitScanner open(FileSplit split, TaskAttemptContext context) throws IOException {
    Configuration conf = context.getConfiguration();
    Object described = FirstHeader.describe(shape.header(), dialect, conf);
    return new SplitScanner(conf, split, described, shape.columns(), "fields", TaskCounters::add);
  }

  @Override
  protected void read(RowReader row, Text line) throws IOException {
    fields.clear();
    for (int end = row.length() + row.skip(0); row.skip(0) < end; ) {
      fields.add((DataByteArray) ValueEncoding.BYTEARRAY.read(row));
    }
    if (delimiters.length < fields.size()) {
      delimiters = new byte[fields.size()];
      Arrays.fill(delimiters, delimiter);
    }
    line.set(delimiters, 0, fields.size() - 1);
  }

  @Nullable DataByteArray field(int index) {
    return fields.get(index);
  }
}
