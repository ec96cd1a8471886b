package pigiron.runtime.input;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.pig.backend.hadoop.executionengine.util.MapRedUtil;
import org.jspecify.annotations.Nullable;
import pigiron.bridge.ParsedDialect;
import pigiron.io.FileSource;
import pigiron.io.Replacement;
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
    for (Path path : getInputPaths(job)) {
      Replacement.refuseUnfinished(path, job.getConfiguration());
    }
    List<FileStatus> roots = localMatches(job);
    return MapRedUtil.getAllFileRecursively(
        roots.isEmpty() ? super.listStatus(job) : roots, job.getConfiguration());
  }

  /**
   * What the paths match on the local disk; empty if Hadoop is to list them. Without its native
   * library, Hadoop starts a process for each file of a local directory, to learn the owner.
   */
  private static List<FileStatus> localMatches(JobContext job) throws IOException {
    List<FileStatus> all = new ArrayList<>();
    for (Path path : getInputPaths(job)) {
      FileSystem fileSystem = path.getFileSystem(job.getConfiguration());
      FileStatus[] matches =
          fileSystem instanceof LocalFileSystem && getInputPathFilter(job) == null
              ? fileSystem.globStatus(path, match -> !match.getName().matches("(?s)[._].*"))
              : null;
      if (matches == null || matches.length == 0) {
        return new ArrayList<>();
      }
      all.addAll(Arrays.asList(matches));
    }
    return all;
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
