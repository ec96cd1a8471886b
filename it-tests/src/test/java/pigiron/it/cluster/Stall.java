package pigiron.it.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Properties;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.pig.FilterFunc;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.ProgressableReporter;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.data.Tuple;
import org.apache.pig.impl.util.UDFContext;
import pigiron.settings.Settings;

/**
 * Keeps every row. The first task to meet a given value describes itself in a file of properties
 * and waits to be killed, or for the file NAME.go; if neither happens, it leaves NAME.gave-up.
 */
public final class Stall extends FilterFunc {
  private static final int PATIENCE_SECONDS = 150;

  private final String report;
  private final Integer value;
  private boolean isFirstRow = true;

  public Stall(String report, String value) {
    this.report = report;
    this.value = Integer.valueOf(value);
  }

  @Override
  public Boolean exec(Tuple input) throws IOException {
    if (isFirstRow) {
      isFirstRow = false;
      // Long enough for a report of progress to fall due.
      pause(500);
    }
    // The client may run this on a sample.
    if (!value.equals(input.get(0)) || System.getenv("CONTAINER_ID") == null) {
      return true;
    }
    Configuration conf = UDFContext.getUDFContext().getJobConf();
    FileSystem hdfs = FileSystem.get(conf);
    if (hdfs.exists(new Path(report))) {
      return true;
    }
    try (OutputStream out = hdfs.create(new Path(report + ".draft"))) {
      describeTask(conf).store(out, null);
    }
    hdfs.rename(new Path(report + ".draft"), new Path(report));
    awaitRelease(hdfs);
    return true;
  }

  private void awaitRelease(FileSystem hdfs) throws IOException {
    for (int seconds = 0; seconds < PATIENCE_SECONDS; seconds++) {
      if (hdfs.exists(new Path(report + ".go"))) {
        return;
      }
      pause(1000);
    }
    hdfs.createNewFile(new Path(report + ".gave-up"));
  }

  private static void pause(int milliseconds) throws IOException {
    try {
      Thread.sleep(milliseconds);
    } catch (InterruptedException e) {
      throw new InterruptedIOException("killed");
    }
  }

  /** As MapReduce sees it; 0 on Tez. Pig's own reporter always answers 0. */
  private static float taskProgress() throws IOException {
    Object reporter = PhysicalOperator.getReporter();
    if (!(reporter instanceof ProgressableReporter)) {
      return 0;
    }
    try {
      Field field = ProgressableReporter.class.getDeclaredField("rep");
      field.setAccessible(true);
      Object task = field.get(reporter);
      return task == null ? 0 : ((TaskAttemptContext) task).getProgress();
    } catch (ReflectiveOperationException e) {
      throw new IOException(e);
    }
  }

  private static Properties describeTask(Configuration conf) throws IOException {
    TreeSet<String> files = new TreeSet<>();
    for (String mapping : Files.readAllLines(Paths.get("/proc/self/maps"), UTF_8)) {
      files.add(mapping.replaceFirst("^[^/]*", ""));
    }
    for (File descriptor : new File("/proc/self/fd").listFiles()) {
      if (descriptor.isFile()) {
        files.add(Files.readSymbolicLink(descriptor.toPath()).toString());
      }
    }
    Properties task = new Properties();
    task.setProperty("container", System.getenv("CONTAINER_ID"));
    task.setProperty("directory", System.getenv("LOCAL_DIRS"));
    boolean isReducer =
        Settings.isTez(conf)
            ? conf.get("pig.reduce.package") != null
            : !conf.getBoolean("mapreduce.task.ismap", false);
    task.setProperty("kind", isReducer ? "reducer" : "mapper");
    task.setProperty("files", String.join("\n", files));
    task.setProperty("progress", Float.toString(taskProgress()));
    Configuration byDefault = new Configuration(conf);
    byDefault.unset("pigiron.memory");
    task.setProperty("megabytes", Long.toString(Settings.memoryInTask(byDefault) >> 20));
    return task;
  }
}
