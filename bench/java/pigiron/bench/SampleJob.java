package pigiron.bench;

import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** A plain MapReduce job that keeps a few records. Arguments: InputFormat, output, inputs. */
public final class SampleJob {
  private SampleJob() {}

  /** Does next to nothing, so that the job's time is its InputFormat's. */
  public static final class Sampler extends Mapper<LongWritable, Text, NullWritable, Text> {
    @Override
    protected void map(LongWritable offset, Text record, Context context)
        throws IOException, InterruptedException {
      if (record.getLength() % 64 == 0) {
        context.write(NullWritable.get(), record);
      }
    }
  }

  public static void main(String[] arguments) throws Exception {
    Job job = Job.getInstance();
    job.getConfiguration().setInt(Job.COMPLETION_POLL_INTERVAL_KEY, 20);
    job.setInputFormatClass(Class.forName(arguments[0]).asSubclass(InputFormat.class));
    job.setMapperClass(Sampler.class);
    job.setNumReduceTasks(0);
    FileOutputFormat.setOutputPath(job, new Path(arguments[1]));
    FileInputFormat.setMinInputSplitSize(job, 128 << 20);
    for (int i = 2; i < arguments.length; i++) {
      FileInputFormat.addInputPath(job, new Path(arguments[i]));
    }
    System.exit(job.waitForCompletion(false) ? 0 : 1);
  }
}
