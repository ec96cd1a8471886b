package pigiron.storage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.logging.LogFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.task.JobContextImpl;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.jspecify.annotations.Nullable;
import pigiron.io.CheckedFiles;
import pigiron.io.Replacement;

/**
 * Carries out {@code -overwrite}, as a {@link Replacement}, when the job has succeeded. Until then
 * the old output can be read, also by the job itself.
 */
final class ReplacingCommitter extends FileOutputCommitter {
  /** Tez commits on several threads, and two of its outputs may be one location, or nested. */
  private static final Object ONE_AT_A_TIME = new Object();

  private final DelimitedStorage storage;
  private final CheckedFiles files;
  private final Path location;
  private final Replacement replacement;

  /** What the location held at the start, so that a STORE into a subdirectory keeps its output. */
  private @Nullable Map<String, FileStatus> atStart;

  static ReplacingCommitter create(DelimitedStorage storage, Path location, TaskAttemptContext task)
      throws IOException {
    Configuration conf = new Configuration(task.getConfiguration());
    // Under the second algorithm each task moves its file into place at once.
    conf.setInt(FILEOUTPUTCOMMITTER_ALGORITHM_VERSION, 1);
    return new ReplacingCommitter(
        storage,
        location.getFileSystem(conf).makeQualified(location),
        Replacement.of(location, conf),
        new TaskAttemptContextImpl(conf, task.getTaskAttemptID()));
  }

  private ReplacingCommitter(
      DelimitedStorage storage, Path location, Replacement replacement, TaskAttemptContext task)
      throws IOException {
    super(replacement.staging(), task);
    this.storage = storage;
    this.files = new CheckedFiles(location.getFileSystem(task.getConfiguration()));
    this.location = location;
    this.replacement = replacement;
  }

  /** Leaves the location as the failed job found it. */
  static void undo(Path location, Configuration conf) throws IOException {
    synchronized (ONE_AT_A_TIME) {
      Replacement.undo(location, conf);
    }
  }

  @Override
  public void setupJob(JobContext job) throws IOException {
    super.setupJob(job);
    atStart = contents();
  }

  /** Everything under the location by its relative path, children before their directory. */
  private Map<String, FileStatus> contents() throws IOException {
    Map<String, FileStatus> contents = new LinkedHashMap<>();
    addContents(replacement.staging(), "", contents);
    return contents;
  }

  private void addContents(Path directory, String prefix, Map<String, FileStatus> contents)
      throws IOException {
    for (FileStatus child : files.list(directory)) {
      String name = child.getPath().getName();
      if (!name.equals(PENDING_DIR_NAME) && !replacement.keepsItsFilesIn(child.getPath())) {
        if (isRealDirectory(child)) {
          addContents(child.getPath(), prefix + name + "/", contents);
        }
        contents.put(prefix + name, child);
      }
    }
  }

  private static boolean isRealDirectory(FileStatus status) {
    return status.isDirectory() && !CheckedFiles.isLink(status.getPath());
  }

  @Override
  public void commitJob(JobContext job) throws IOException {
    synchronized (ONE_AT_A_TIME) {
      // On Tez each branch of a UNION may commit; the first has done it for all.
      if (files.exists(replacement.pending())) {
        replace(job);
      }
    }
  }

  private void replace(JobContext job) throws IOException {
    Set<String> parts = committedNames(job);
    Set<String> added = new TreeSet<>(parts);
    added.add(SUCCEEDED_FILE_NAME);
    added.addAll(Arrays.asList(DelimitedStorage.SCHEMA_FILE, DelimitedStorage.HEADER_FILE));
    List<String> oldFiles = new ArrayList<>();
    List<Path> oldDirectories = new ArrayList<>();
    for (Map.Entry<String, FileStatus> entry : contents().entrySet()) {
      String name = entry.getKey();
      if (added.contains(name.split("/", 2)[0]) || isOld(name, entry.getValue())) {
        if (isRealDirectory(entry.getValue())) {
          oldDirectories.add(entry.getValue().getPath());
        } else {
          oldFiles.add(name);
        }
      }
    }

    replacement.begin(oldFiles, added);
    Configuration unmarked = new Configuration(job.getConfiguration());
    unmarked.setBoolean(SUCCESSFUL_JOB_OUTPUT_DIR_MARKER, false);
    super.commitJob(new JobContextImpl(unmarked, job.getJobID()));
    // Hadoop can be told to leave this, and does not mind if it cannot be deleted.
    files.delete(replacement.pending());
    replacement.install(parts);
    storage.storeSchemaInCommit(location, job.getConfiguration());
    replacement.finish(job.getConfiguration().getBoolean(SUCCESSFUL_JOB_OUTPUT_DIR_MARKER, true));

    try {
      for (Path directory : oldDirectories) {
        files.deleteIfEmpty(directory);
      }
    } catch (IOException e) {
      LogFactory.getLog("pigiron").warn("pigiron: empty directories are left in " + location, e);
    }
  }

  /** The names of what the tasks have written. */
  private Set<String> committedNames(JobContext job) throws IOException {
    Set<String> names = new TreeSet<>();
    for (FileStatus task : files.list(getJobAttemptPath(job))) {
      if (!task.getPath().getName().equals(PENDING_DIR_NAME)) {
        for (FileStatus file : files.list(task.getPath())) {
          names.add(file.getPath().getName());
        }
      }
    }
    return names;
  }

  /** A file in a subdirectory may have been replaced meanwhile by another STORE's part. */
  private boolean isOld(String name, FileStatus now) {
    FileStatus before = atStart == null ? now : atStart.get(name);
    return before != null
        && (now.isDirectory()
            || !name.contains("/")
            || before.getModificationTime() == now.getModificationTime());
  }

  @Override
  public void abortJob(JobContext job, JobStatus.State state) throws IOException {
    undo(location, job.getConfiguration());
  }
}
