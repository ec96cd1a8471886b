package pigiron.it.cluster;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.cluster.Cluster.rows;
import static pigiron.it.harness.Script.script;

import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import pigiron.it.harness.OnlyOnCluster;
import pigiron.it.harness.Platform;
import pigiron.it.harness.Run;

/** One join in which a mapper and a reducer are killed and another mapper is overtaken. */
@OnlyOnCluster
class FailingTasksTest {
  /** Three splits of rows of 64 bytes. */
  private static final int ROWS = 600_000;

  private static final String STALL = Stall.class.getName();

  private final Path reports = Platform.freshPath();

  @Test
  void noRowIsLostOrRepeatedAndNoFileStaysBehind() throws Exception {
    FutureTask<Properties> mapper = killWhenStalled("mapper");
    FutureTask<Properties> reducer = killWhenStalled("reducer");
    Run run =
        script(
                "REGISTER " + Cluster.jarOf(Stall.class) + ";",
                "DEFINE mapper " + STALL + "('" + reports + "/mapper', '100000');",
                "DEFINE slow " + STALL + "('" + reports + "/slow', '220000');",
                "DEFINE reducer " + STALL + "('" + reports + "/reducer', '300000');",
                "a = LOAD '$in/a' USING PigStorage() AS (id:int, padding);",
                "b = LOAD '$in/b' USING PigStorage() AS (id:int, twice:int);",
                "passed = FILTER a BY mapper(id) AND slow(id);",
                "both = JOIN passed BY id, b BY id PARALLEL 2;",
                "late = FILTER both BY reducer((passed::id + b::id) / 2);",
                "pairs = FOREACH late GENERATE passed::id, twice;",
                "STORE pairs INTO '$out' USING PigStorage();")
            .file("a", String.join("", rows(ROWS, i -> String.format("%07d\t%55s\n", i, "x"))))
            .file("b", String.join("", rows(ROWS, i -> i + "\t" + 2 * i + "\n")))
            .splitSize(ROWS / 3 * 64)
            .set("pigiron.memory", "1m")
            .set("mapreduce.map.speculative", true)
            .set("tez.am.speculation.enabled", true)
            .set("mapreduce.map.memory.mb", 1500)
            .set("tez.task.resource.memory.mb", 1500)
            .set("mapreduce.job.reduce.slowstart.completedmaps", 1)
            .set("tez.shuffle-vertex-manager.min-src-fraction", 1)
            .set("tez.shuffle-vertex-manager.max-src-fraction", 1)
            .joinedBy("both", "shuffle")
            .inAnyOrder().stores(rows(ROWS, i -> i + "\t" + 2 * i));
    assertEquals(Arrays.asList("in/a: " + ROWS, "in/b: " + ROWS), run.recordsRead());
    assertEquals(Arrays.asList("out: " + ROWS), run.recordsStored());
    assertEquals(ROWS, run.counter("ROWS_JOINED"));
    assertTrue(Platform.fileSystem().exists(new Path(reports, "slow")));
    assertFalse(Platform.fileSystem().exists(new Path(reports, "slow.gave-up")), "No speculation");

    Properties map = mapper.get(1, MINUTES);
    // YARN grants 2048 MB. The heap is four fifths of that on Tez, and else of the request.
    int heap = Platform.isTez() ? 1638 : 1200;
    assertEquals(Integer.toString(2048 - heap - 128), map.getProperty("megabytes"));
    if (!Platform.isTez()) {
      assertTrue(Float.parseFloat(map.getProperty("progress")) > 0, "Hadoop saw no progress");
    }

    // A file that has lost its name goes with the process, however that ends.
    Properties reduce = reducer.get(1, MINUTES);
    List<String> nameless =
        Arrays.stream(reduce.getProperty("files").split("\n", -1))
            .filter(file -> file.endsWith(" (deleted)"))
            .collect(toList());
    String spill = reduce.getProperty("directory") + "/#";
    assertTrue(nameless.stream().anyMatch(file -> file.contains("libpigiron")), "" + nameless);
    assertTrue(nameless.stream().anyMatch(file -> file.startsWith(spill)), "" + nameless);
  }

  /** Gives what the task said of itself. */
  private FutureTask<Properties> killWhenStalled(String name) {
    FutureTask<Properties> killer =
        new FutureTask<>(
            () -> {
              Path report = new Path(reports, name);
              while (!Platform.fileSystem().exists(report)) {
                Thread.sleep(200);
              }
              Properties task = new Properties();
              try (InputStream in = Platform.fileSystem().open(report)) {
                task.load(in);
              }
              Cluster.fault("kill-task", task.getProperty("container"));
              return task;
            });
    Thread thread = new Thread(killer);
    thread.setDaemon(true);
    thread.start();
    return killer;
  }
}
