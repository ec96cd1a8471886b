package pigiron.storage;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.PigTextInputFormat;
import org.apache.pig.bzip2r.Bzip2TextInputFormat;
import pigiron.io.Replacement;

/** Stock's two input formats, made to refuse a table that {@code -overwrite} has half replaced. */
@SuppressWarnings({"rawtypes", "unchecked"})
final class StockInput {
  private StockInput() {}

  static InputFormat checked(InputFormat stock) {
    return stock instanceof Bzip2TextInputFormat ? new Bzip2() : new Text();
  }

  private static void check(JobContext job) throws IOException {
    for (Path path : FileInputFormat.getInputPaths(job)) {
      Replacement.refuseUnfinished(path, job.getConfiguration());
    }
  }

  private static final class Text extends PigTextInputFormat {
    @Override
    protected List<FileStatus> listStatus(JobContext job) throws IOException {
      check(job);
      return super.listStatus(job);
    }
  }

  private static final class Bzip2 extends Bzip2TextInputFormat {
    @Override
    protected List<FileStatus> listStatus(JobContext job) throws IOException {
      check(job);
      return super.listStatus(job);
    }
  }
}
