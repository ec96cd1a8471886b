package pigiron.runtime;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.pig.backend.hadoop.executionengine.util.MapRedUtil;
import org.jspecify.annotations.Nullable;
import pigiron.bridge.ParsedDialect;
import pigiron.io.FileSource;
import pigiron.plan.Dialect;
import pigiron.plan.Json;

/** Finds and splits a LOAD's files as stock does, where the dialect allows. */
public abstract class TextFiles<V> extends FileInputFormat<LongWritable, V> {
  private final Dialect dialect;
  private @Nullable ParsedDialect parsed;

  protected TextFiles(Dialect dialect) {
    this.dialect = dialect;
  }

  @Override
  protected List<FileStatus> listStatus(JobContext job) throws IOException {
    return MapRedUtil.getAllFileRecursively(super.listStatus(job), job.getConfiguration());
  }

  @Override
  protected boolean isSplitable(JobContext job, Path file) {
    try {
      if (parsed == null) {
        parsed = new ParsedDialect(Json.write(dialect.describe(job.getConfiguration())));
      }
      return FileSource.isSplittable(job.getConfiguration(), file, parsed.splitting);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
