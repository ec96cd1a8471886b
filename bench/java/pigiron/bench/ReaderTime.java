package pigiron.bench;

import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;

/**
 * Times record readers without a job, whose counting of each record costs more than reading it.
 * Arguments: a file whose records end in ctrl-B, and the same records as lines.
 */
public final class ReaderTime {
  private static final int ROUNDS = 5;

  private ReaderTime() {}

  public static void main(String[] files) throws Exception {
    for (int round = 0; round < ROUNDS; round++) {
      read(new TextInputFormat(), files[1]);
      read(new pigiron.LoaderInputFormat(), files[0]);
    }
  }

  private static void read(FileInputFormat<LongWritable, Text> format, String file)
      throws Exception {
    Job job = Job.getInstance();
    FileInputFormat.addInputPaths(job, file);
    FileInputFormat.setMinInputSplitSize(job, 128 << 20);
    TaskAttemptContext task =
        new TaskAttemptContextImpl(job.getConfiguration(), new TaskAttemptID());
    long began = System.nanoTime();
    long bytes = 0;
    for (InputSplit split : format.getSplits(job)) {
      try (RecordReader<LongWritable, Text> reader = format.createRecordReader(split, task)) {
        reader.initialize(split, task);
        while (reader.nextKeyValue()) {
          bytes += reader.getCurrentValue().getLength();
        }
      }
    }
    double seconds = (System.nanoTime() - began) / 1e9;
    System.out.printf("%s: %d bytes in %.2f s%n", format.getClass().getName(), bytes, seconds);
  }
}
