package pigiron.it.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileAlreadyExistsException;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.pig.FuncSpec;
import org.apache.pig.builtin.PigStorage;
import org.apache.pig.impl.PigContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pigiron.it.storage.FaultyFiles.Fault;

/** Fails and kills the committer of {@code -overwrite} at each call to the file system in turn. */
@SuppressWarnings({"rawtypes", "unchecked"})
class CommitSweepTest {
  private static final String TABLE = "faulty:/data/table";
  private static final SortedMap<String, String> NEW =
      files(
          "/data/table/_SUCCESS", "",
          "/data/table/part-m-00000", "new 0\n",
          "/data/table/part-m-00001", "new 1\n");

  private final Configuration conf = new Configuration(false);

  CommitSweepTest() {
    conf.setClass("fs.faulty.impl", FaultyFiles.class, FileSystem.class);
  }

  private static SortedMap<String, String> files(String... pathsAndTexts) {
    SortedMap<String, String> files = new TreeMap<>();
    files.put("/data/neighbour", "neighbour\n");
    for (int i = 0; i < pathsAndTexts.length; i += 2) {
      files.put(pathsAndTexts[i], pathsAndTexts[i + 1]);
    }
    return files;
  }

  private static SortedMap<String, String> old(String shape) {
    return shape.equals("file")
        ? files("/data/table", "old\n")
        : files(
            "/data/table/_SUCCESS", "",
            "/data/table/.pig_header", "old\n",
            "/data/table/part-m-00001", "old 1\n",
            "/data/table/part-m-00002", "old 2\n",
            "/data/table/sub/a", "old a\n",
            "/data/table/sub/b", "old b\n");
  }

  @ParameterizedTest
  @CsvSource({"directory, false", "directory, true", "file, false", "file, true"})
  void aCommitThatFailsLeavesTheOldFiles(String shape, boolean objectStore) throws Exception {
    for (Fault fault : Arrays.asList(Fault.THROWS, Fault.REFUSES)) {
      for (int calls = 0; ; calls++) {
        String when = fault + " after " + calls + " calls";
        FaultyFiles.reset(objectStore, old(shape));
        StoreJob job = new StoreJob();
        FaultyFiles.failAfter(calls, fault);
        boolean committed = job.commit();
        if (!FaultyFiles.heal()) {
          assertTrue(committed && calls > 10, when);
          assertEquals(NEW, FaultyFiles.files(), when);
          break;
        }
        if (committed) {
          // Only the tidying has failed, and the next run does that.
          startNextRun();
          assertEquals(NEW, FaultyFiles.files(), when);
          continue;
        }
        job.abort();
        assertEquals(old(shape), FaultyFiles.files(), when);
        // On Tez another branch of a UNION may still come to commit.
        assertTrue(job.commit(), when);
        assertEquals(old(shape), FaultyFiles.files(), when);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"directory, false", "directory, true", "file, false", "file, true"})
  void aKilledCommitLeavesOneWholeTable(String shape, boolean objectStore) throws Exception {
    Readers readers = new Readers(old(shape));
    int lastUndone = -1;
    for (int calls = 0; ; calls++) {
      String when = "killed after " + calls + " changes";
      FaultyFiles.reset(objectStore, old(shape));
      StoreJob job = new StoreJob();
      FaultyFiles.failAfter(calls, Fault.KILLS);
      boolean committed = job.commit();
      if (!FaultyFiles.heal()) {
        break;
      }
      readers.checkSeeNoPart(when);
      startNextRun();
      assertEquals(committed ? NEW : old(shape), FaultyFiles.files(), when);
      lastUndone = committed ? lastUndone : calls;
      assertTrue(new StoreJob().commit(), when);
      assertEquals(NEW, FaultyFiles.files(), when);
    }
    assertTrue(lastUndone > 10);

    // The latest point that is undone has the most to undo. Now the undoing is killed too.
    for (int calls = 0; ; calls++) {
      String when = "undoing killed after " + calls + " changes";
      FaultyFiles.reset(objectStore, old(shape));
      StoreJob job = new StoreJob();
      FaultyFiles.failAfter(lastUndone, Fault.KILLS);
      assertFalse(job.commit(), when);
      FaultyFiles.failAfter(calls, Fault.KILLS);
      boolean undone = succeeds(this::startNextRun);
      if (!FaultyFiles.heal()) {
        assertTrue(undone && calls > 5, when);
        break;
      }
      readers.checkSeeNoPart(when);
      startNextRun();
      assertEquals(old(shape), FaultyFiles.files(), when);
    }
  }

  private interface Step {
    void run() throws IOException, InterruptedException;
  }

  private static boolean succeeds(Step step) throws InterruptedException {
    try {
      step.run();
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private static PigStorage ours() {
    FuncSpec spec = new FuncSpec("PigStorage", new String[] {",", "-overwrite true"});
    return (PigStorage) PigContext.instantiateFuncFromSpec(spec);
  }

  /** Does what Pig does with a STORE before it starts any job. */
  private void startNextRun() throws IOException, InterruptedException {
    Job job = Job.getInstance(conf);
    PigStorage storage = ours();
    storage.setStoreLocation(TABLE, job);
    try {
      storage.getOutputFormat().checkOutputSpecs(job);
    } catch (FileAlreadyExistsException expected) {
      // Pig takes this for success when the storer overwrites.
    }
  }

  /** A job whose two tasks have committed. */
  private final class StoreJob {
    private final Job job = Job.getInstance(conf);
    private final PigStorage storage = ours();
    private final OutputCommitter committer;

    StoreJob() throws IOException, InterruptedException {
      storage.setStoreLocation(TABLE, job);
      committer = storage.getOutputFormat().getOutputCommitter(task(0));
      committer.setupJob(job);
      for (int number = 0; number < 2; number++) {
        TaskAttemptContext task = task(number);
        FileOutputCommitter own =
            (FileOutputCommitter) storage.getOutputFormat().getOutputCommitter(task);
        Path part = new Path(own.getWorkPath(), "part-m-0000" + number);
        try (OutputStream out = part.getFileSystem(conf).create(part)) {
          out.write(("new " + number + "\n").getBytes(UTF_8));
        }
        own.commitTask(task);
      }
    }

    private TaskAttemptContext task(int number) {
      TaskAttemptID id = new TaskAttemptID("1", 1, TaskType.MAP, number, 0);
      return new TaskAttemptContextImpl(job.getConfiguration(), id);
    }

    boolean commit() throws InterruptedException {
      return succeeds(() -> committer.commitJob(job));
    }

    void abort() throws IOException {
      committer.abortJob(job, JobStatus.State.FAILED);
      storage.cleanupOnFailure(TABLE, job);
    }
  }

  /** Stock's loader and ours, each with several ways to name the table. */
  private final class Readers {
    private final List<String> locations =
        Arrays.asList(TABLE, TABLE + "/part-m-*", TABLE + "/sub", "faulty:/data/*");
    private final List<List<Optional<List<String>>>> allowed = new ArrayList<>();

    Readers(SortedMap<String, String> old) throws InterruptedException {
      for (String location : locations) {
        FaultyFiles.reset(false, old);
        Optional<List<String>> before = read(new PigStorage(), location);
        FaultyFiles.reset(false, NEW);
        Optional<List<String>> after = read(new PigStorage(), location);
        assertTrue(!location.equals(TABLE) || (before.isPresent() && after.isPresent()));
        allowed.add(Arrays.asList(before, after, Optional.empty()));
      }
    }

    void checkSeeNoPart(String when) throws InterruptedException {
      for (int i = 0; i < locations.size(); i++) {
        String location = locations.get(i);
        for (PigStorage loader : Arrays.asList(new PigStorage(), ours())) {
          Optional<List<String>> rows = read(loader, location);
          // The new table has no "sub", and an empty directory of that name is as good as none.
          boolean isGone = location.endsWith("sub") && rows.filter(List::isEmpty).isPresent();
          assertTrue(
              allowed.get(i).contains(rows) || (isGone && hasNewFiles()),
              () -> when + ", " + location + " gave " + rows + " from " + FaultyFiles.files());
        }
      }
    }

    private boolean hasNewFiles() {
      return FaultyFiles.files().values().containsAll(Arrays.asList("new 0\n", "new 1\n"));
    }

    /** The sorted lines, or nothing if the loader fails. */
    private Optional<List<String>> read(PigStorage loader, String location)
        throws InterruptedException {
      List<String> lines = new ArrayList<>();
      try {
        Job job = Job.getInstance(conf);
        loader.setLocation(location, job);
        InputFormat<?, ?> format = loader.getInputFormat();
        TaskAttemptContext task =
            new TaskAttemptContextImpl(job.getConfiguration(), new TaskAttemptID());
        for (InputSplit split : format.getSplits(job)) {
          try (RecordReader<?, ?> reader = format.createRecordReader(split, task)) {
            reader.initialize(split, task);
            while (reader.nextKeyValue()) {
              lines.add(reader.getCurrentValue().toString());
            }
          }
        }
      } catch (IOException e) {
        return Optional.empty();
      }
      Collections.sort(lines);
      return Optional.of(lines);
    }
  }
}
