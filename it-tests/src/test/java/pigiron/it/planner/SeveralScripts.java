package pigiron.it.planner;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.apache.pig.FilterFunc;
import org.apache.pig.PigRunner;
import org.apache.pig.PigServer;
import org.apache.pig.backend.executionengine.ExecJob;
import org.apache.pig.data.Tuple;

/**
 * The program that {@link SharedJvmTest} runs. It is also a filter that keeps every row, and holds
 * the first of two overlapping scripts in its first task until the second has ended.
 */
public final class SeveralScripts extends FilterFunc {
  static final String ON_NEW_THREADS = "on-new-threads";
  static final String ON_ONE_THREAD = "on-one-thread";
  static final String OVERLAPPING = "overlapping";
  static final String AT_ONCE = "at-once";

  private static final CompletableFuture<Boolean> PAUSED = new CompletableFuture<>();
  private static final CompletableFuture<Boolean> RESUMED = new CompletableFuture<>();

  @Override
  public Boolean exec(Tuple row) {
    PAUSED.complete(true);
    return RESUMED.join();
  }

  /** Takes the engine, then groups such as {@code on-one-thread,a.pig,b.pig}. */
  @SuppressWarnings("CatchAndPrintStackTrace") // The test shows what was printed.
  public static void main(String[] arguments) {
    int status = 0;
    try {
      for (String group : Arrays.asList(arguments).subList(1, arguments.length)) {
        List<String> words = Arrays.asList(group.split(",", -1));
        run(arguments[0], words.get(0), words.subList(1, words.size()));
      }
    } catch (Exception e) {
      e.printStackTrace();
      status = 1;
    }
    // A Tez session's threads would keep the JVM alive.
    System.exit(status);
  }

  private static void run(String engine, String way, List<String> scripts) throws Exception {
    if (way.equals(ON_NEW_THREADS)) {
      for (String script : scripts) {
        start(() -> byPigRunner(engine, script)).get();
      }
    } else if (way.equals(ON_ONE_THREAD)) {
      start(() -> byPigRunner(engine, scripts.toArray(new String[0]))).get();
    } else if (way.equals(OVERLAPPING)) {
      Future<?> first =
          start(() -> {
            try {
              return byPigRunner(engine, scripts.get(0));
            } finally {
              PAUSED.complete(false);
            }
          });
      PAUSED.get();
      start(() -> byPigRunner(engine, scripts.get(1))).get();
      RESUMED.complete(true);
      first.get();
    } else {
      // PigRunner would not do: as it starts, it takes the registered jars from all other scripts.
      List<Future<?>> running = new ArrayList<>();
      scripts.forEach(script -> running.add(start(() -> byPigServer(engine, script))));
      for (Future<?> script : running) {
        script.get();
      }
    }
  }

  private static Future<?> start(Callable<?> work) {
    FutureTask<?> task = new FutureTask<>(work);
    new Thread(task).start();
    return task;
  }

  private static boolean byPigRunner(String engine, String... scripts) {
    for (String script : scripts) {
      if (!PigRunner.run(new String[] {"-x", engine, script}, null).isSuccessful()) {
        throw new IllegalStateException(script + " failed");
      }
    }
    return true;
  }

  private static boolean byPigServer(String engine, String script) throws Exception {
    PigServer server = new PigServer(engine);
    server.setBatchOn();
    server.registerScript(script);
    for (ExecJob job : server.executeBatch()) {
      if (job.getStatus() != ExecJob.JOB_STATUS.COMPLETED) {
        throw new IllegalStateException(script + " failed", job.getException());
      }
    }
    return true;
  }
}
