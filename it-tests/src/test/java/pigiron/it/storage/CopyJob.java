package pigiron.it.storage;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import pigiron.LoaderInputFormat;

/** A plain MapReduce job that prints each record after its offset. */
public final class CopyJob {
  private CopyJob() {}

  /** Takes the input, the output, the split size and, if it is not ctrl-B, the delimiter. */
  public static void main(String... arguments) throws Exception {
    Configuration conf = new Configuration();
    conf.set("mapreduce.framework.name", "local");
    conf.set("fs.defaultFS", "file:///");
    conf.set("hadoop.tmp.dir", arguments[1] + ".tmp");
    conf.set("mapreduce.jobtracker.staging.root.dir", arguments[1] + ".tmp");
    conf.setInt("mapreduce.task.io.sort.mb", 1);
    conf.setInt("mapreduce.client.completion.pollinterval", 20);
    Job job = Job.getInstance(conf);
    job.setInputFormatClass(LoaderInputFormat.class);
    LoaderInputFormat.addInputPath(job, new Path(arguments[0]));
    FileOutputFormat.setOutputPath(job, new Path(arguments[1]));
    LoaderInputFormat.setMaxInputSplitSize(job, Long.parseLong(arguments[2]));
    if (arguments.length > 3) {
      LoaderInputFormat.setRecordDelimiter(job, arguments[3]);
    }
    if (!job.waitForCompletion(false)) {
      throw new IOException("The job failed");
    }
    System.out.println(
        "ROWS_READ=" + job.getCounters().findCounter("pigiron", "ROWS_READ").getValue());
  }
}
