package pigiron.runtime.input;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import pigiron.io.FileSource;
import pigiron.plan.Dialect;

/** Gives each split as one record, a {@link SplitToken}. */
final class SplitFormat extends TextFiles<SplitToken> {
  private final boolean isSearched;

  /** A file that is searched is not split if it is compressed, not even by bzip2. */
  SplitFormat(Dialect dialect, boolean isSearched) {
    super(dialect);
    this.isSearched = isSearched;
  }

  @Override
  protected boolean isSplitable(JobContext job, Path file) {
    return super.isSplitable(job, file)
        && (!isSearched || FileSource.isSplittable(job.getConfiguration(), file, 1));
  }

  /** A merge join needs one task even for an empty directory, to pad its other input. */
  @Override
  public List<InputSplit> getSplits(JobContext job) throws IOException {
    List<InputSplit> splits = super.getSplits(job);
    if (isSearched && splits.isEmpty()) {
      splits.add(new FileSplit(getInputPaths(job)[0], 0, 0, new String[0]));
    }
    return splits;
  }

  @Override
  public RecordReader<LongWritable, SplitToken> createRecordReader(
      InputSplit split, TaskAttemptContext context) {
    return new SplitToken((FileSplit) split, context);
  }
}
