package pigiron.bench;

import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.LineRecordReader;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.PigTextInputFormat;
import org.apache.pig.builtin.PigStorage;

/** How a user of stock Pig reads records that end in ctrl-B. */
public final class CtrlBStorage extends PigStorage {
  public CtrlBStorage(String fieldDelimiter) {
    super(fieldDelimiter);
  }

  @Override
  public InputFormat<LongWritable, Text> getInputFormat() {
    return new PigTextInputFormat() {
      @Override
      public RecordReader<LongWritable, Text> createRecordReader(
          InputSplit split, TaskAttemptContext context) {
        return new LineRecordReader(new byte[] {2});
      }
    };
  }
}
