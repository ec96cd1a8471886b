package pigiron.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;

/**
 * Carries out {@code -overwrite} when the job has succeeded. Until then the old output can be read,
 * also by the job itself.
 */
@SuppressWarnings("deprecation") // Unlike its replacement, isFile accepts a missing path.
final class ReplacingCommitter extends FileOutputCommitter {
  private final FileSystem fileSystem;
  private final Path location;
  private final Path directory;
  private final Runnable onAbort;

  /** Children first. Noted at the start, so that a STORE into a subdirectory keeps its output. */
  private final List<FileStatus> old = new ArrayList<>();

  private boolean isSetUp;

  static ReplacingCommitter create(Path location, TaskAttemptContext task, Runnable onAbort)
      throws IOException {
    Configuration conf = new Configuration(task.getConfiguration());
    // Under the second algorithm each task moves its file into place at once.
    conf.setInt(FILEOUTPUTCOMMITTER_ALGORITHM_VERSION, 1);
    FileSystem fileSystem = location.getFileSystem(conf);
    Path directory = fileSystem.isFile(location) ? besideFile(location) : location;
    return new ReplacingCommitter(
        location, directory, new TaskAttemptContextImpl(conf, task.getTaskAttemptID()), onAbort);
  }

  private ReplacingCommitter(
      Path location, Path directory, TaskAttemptContext task, Runnable onAbort) throws IOException {
    super(directory, task);
    this.fileSystem = location.getFileSystem(task.getConfiguration());
    this.location = location;
    this.directory = directory;
    this.onAbort = onAbort;
  }

  /** Where the output gathers while a plain file has its name. */
  private static Path besideFile(Path location) {
    return new Path(location.getParent(), "." + location.getName() + PENDING_DIR_NAME);
  }

  /** Deletes what a failed or killed job has written, which the next commit would take along. */
  static void discardUnfinished(Path location, Configuration conf) throws IOException {
    FileSystem fileSystem = location.getFileSystem(conf);
    if (fileSystem.isFile(location)) {
      fileSystem.delete(besideFile(location), true);
    } else {
      fileSystem.delete(new Path(location, PENDING_DIR_NAME), true);
    }
  }

  /** Leaves the location as the failed job found it. */
  static void undo(Path location, Configuration conf) throws IOException {
    discardUnfinished(location, conf);
    deleteIfEmpty(location.getFileSystem(conf), location);
  }

  private static void deleteIfEmpty(FileSystem fileSystem, Path directory) throws IOException {
    if (fileSystem.exists(directory) && fileSystem.listStatus(directory).length == 0) {
      fileSystem.delete(directory, false);
    }
  }

  @Override
  public void setupJob(JobContext job) throws IOException {
    super.setupJob(job);
    noteOld(directory);
    isSetUp = true;
  }

  private void noteOld(Path parent) throws IOException {
    for (FileStatus child : fileSystem.listStatus(parent)) {
      if (!child.getPath().getName().equals(PENDING_DIR_NAME)) {
        if (child.isDirectory() && !isLink(child.getPath())) {
          noteOld(child.getPath());
        }
        old.add(child);
      }
    }
  }

  /** Hadoop lists a local link to a directory as that directory, whose files are not ours. */
  private static boolean isLink(Path path) {
    return "file".equals(path.toUri().getScheme()) && Files.isSymbolicLink(Paths.get(path.toUri()));
  }

  @Override
  public void commitJob(JobContext job) throws IOException {
    // On Tez each branch of a UNION may commit; the first has done it for all.
    if (!fileSystem.exists(new Path(directory, PENDING_DIR_NAME))) {
      return;
    }
    if (!isSetUp) {
      noteOld(directory);
    }
    for (FileStatus status : old) {
      if (status.isDirectory() && !isLink(status.getPath())) {
        deleteIfEmpty(fileSystem, status.getPath());
      } else {
        delete(status.getPath());
      }
    }
    super.commitJob(job);
    if (!directory.equals(location)) {
      delete(location);
      if (!fileSystem.rename(directory, location)) {
        throw new IOException(
            "-overwrite cannot rename "
                + directory
                + " to "
                + location
                + ". Check the permissions of their directory");
      }
    }
  }

  private void delete(Path path) throws IOException {
    if (!fileSystem.delete(path, true) && fileSystem.exists(path)) {
      throw new IOException(
          "-overwrite cannot delete " + path + ". Check its permissions, or store elsewhere");
    }
  }

  @Override
  public void abortJob(JobContext job, JobStatus.State state) throws IOException {
    onAbort.run();
    super.abortJob(job, state);
  }
}
