package pigiron.it.harness;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.pig.PigServer;
import org.apache.pig.tools.grunt.GruntParser;
import org.apache.pig.tools.pigstats.JobStats;
import org.apache.pig.tools.pigstats.PigProgressNotificationListener;
import org.apache.pig.tools.pigstats.ScriptState;
import org.jspecify.annotations.Nullable;

/** Runs one script on a new PigServer, in a directory that it fills first and deletes after. */
final class Runner {
  static final String THREAD_NAME = "pig-script";

  private final Path directory;
  private final Properties properties = Platform.pigProperties();
  private final List<JobStats> jobs = new CopyOnWriteArrayList<>();

  Runner(Path directory, Map<String, String> settings) {
    this.directory = directory;
    properties.putAll(settings);
  }

  Run run(String script, Map<String, byte[]> inputs, Script.Action action) throws IOException {
    FileSystem fileSystem = Platform.fileSystem();
    try (Capture capture = new Capture()) {
      write(inputs, fileSystem);
      Throwable failure = inNewThread(script, action, capture);
      Outputs outputs = Outputs.read(fileSystem, new Path(directory, "out"));
      return new Run(directory, failure, capture.log(), capture.printed(), jobs, outputs);
    } finally {
      fileSystem.delete(directory, true);
    }
  }

  private void write(Map<String, byte[]> inputs, FileSystem fileSystem) throws IOException {
    Path in = new Path(directory, "in");
    fileSystem.mkdirs(in);
    for (Map.Entry<String, byte[]> input : inputs.entrySet()) {
      Path path = new Path(in, input.getKey());
      String defaultBlockSize = Long.toString(fileSystem.getDefaultBlockSize(path));
      long blockSize = Long.parseLong(properties.getProperty("dfs.blocksize", defaultBlockSize));
      try (OutputStream out =
          fileSystem.create(path, true, 4096, fileSystem.getDefaultReplication(path), blockSize)) {
        out.write(input.getValue());
      }
    }
  }

  /** Pig keeps a script's state in thread-local variables, so a new thread starts clean. */
  private @Nullable Throwable inNewThread(String script, Script.Action action, Capture capture) {
    FutureTask<Boolean> task = new FutureTask<>(() -> execute(script, action));
    Thread thread = new Thread(task, THREAD_NAME);
    thread.setDaemon(true);
    thread.start();
    try {
      return await(task, capture) ? null : failedJobs();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof AssertionError) {
        throw (AssertionError) e.getCause();
      }
      return e.getCause();
    } catch (InterruptedException | TimeoutException e) {
      e.setStackTrace(thread.getStackTrace());
      task.cancel(true);
      if (hasTezLostAnEvent(capture)) {
        throw new TezStall(capture.log());
      }
      throw new AssertionError("The script did not end in time:\n" + capture.log(), e);
    }
  }

  private static boolean await(FutureTask<Boolean> task, Capture capture)
      throws ExecutionException, InterruptedException, TimeoutException {
    int patience = 15;
    for (int waited = patience; ; waited += patience) {
      try {
        return task.get(patience, SECONDS);
      } catch (TimeoutException e) {
        if (waited >= Platform.secondsPerScript() || hasTezLostAnEvent(capture)) {
          throw e;
        }
      }
    }
  }

  private static boolean hasTezLostAnEvent(Capture capture) {
    return Platform.isLocalTez09() && capture.log().contains("AsyncDispatcher thread interrupted");
  }

  /**
   * Tez 0.9's local mode interrupts a task as soon as it has succeeded. If the task was still
   * announcing its output, the next vertex waits for ever, on stock Pig too.
   */
  static final class TezStall extends AssertionError {
    private static final long serialVersionUID = 1L;

    TezStall(String log) {
      super("Tez lost a task's last event:\n" + log);
    }
  }

  private boolean execute(String script, Script.Action action) throws Exception {
    PigServer server = new PigServer(Platform.EXEC_TYPE, properties);
    try {
      ScriptState.get().registerListener(jobCollector());
      List<String> parameters =
          new ArrayList<>(Arrays.asList("in=" + directory + "/in", "out=" + directory + "/out"));
      String substituted =
          server
              .getPigContext()
              .doParamSubstitution(new BufferedReader(new StringReader(script)), parameters, null);
      GruntParser grunt = new GruntParser(new StringReader(substituted), server);
      grunt.setInteractive(false);
      int failedJobs = grunt.parseStopOnError()[1];
      action.accept(server, directory);
      return failedJobs == 0;
    } finally {
      server.shutdown();
    }
  }

  private IOException failedJobs() {
    IOException failure = new IOException("A job failed");
    jobs.stream()
        .filter(job -> job.getException() != null)
        .forEach(job -> failure.addSuppressed(job.getException()));
    return failure;
  }

  /** Of the listener's many methods, those for a finished and a failed job take a JobStats. */
  private PigProgressNotificationListener jobCollector() {
    return (PigProgressNotificationListener)
        Proxy.newProxyInstance(
            Runner.class.getClassLoader(),
            new Class<?>[] {PigProgressNotificationListener.class},
            (proxy, method, arguments) -> {
              if (method.getDeclaringClass() == Object.class) {
                return method.invoke(this, arguments);
              }
              if (arguments[1] instanceof JobStats) {
                jobs.add((JobStats) arguments[1]);
              }
              return null;
            });
  }
}
