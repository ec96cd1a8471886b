package pigiron.it.cluster;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.cluster.Cluster.rows;
import static pigiron.it.harness.Script.script;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import pigiron.it.harness.OnlyOnCluster;
import pigiron.it.harness.Platform;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;

/** Scripts in which tasks are killed or overtaken, and map outputs are lost. */
@OnlyOnCluster
class FailingTasksTest {
  /** Three splits of rows of 64 bytes. */
  private static final int ROWS = 600_000;

  private static final int KEYS = 1000;

  private final Path reports = Platform.freshPath();

  @Test
  void aJoinLosesAndRepeatsNoRowAndLeavesNoFileBehind() throws Exception {
    FutureTask<Properties> mapper = inBackground(() -> kill(stalled("mapper")));
    FutureTask<Properties> reducer = inBackground(() -> kill(stalled("reducer")));
    Run run =
        withStallingMappers(
                stall("reducer", 300_000),
                "b = LOAD '$in/b' USING PigStorage() AS (id:int, twice:int);",
                "both = JOIN passed BY id, b BY id PARALLEL 2;",
                "late = FILTER both BY reducer((passed::id + b::id) / 2);",
                "pairs = FOREACH late GENERATE passed::id, twice;",
                "STORE pairs INTO '$out' USING PigStorage();")
            .file("b", String.join("", rows(ROWS, i -> i + "\t" + 2 * i + "\n")))
            .joinedBy("both", "shuffle")
            .inAnyOrder()
            .stores(rows(ROWS, i -> i + "\t" + 2 * i));
    assertEquals(Arrays.asList("in/a: " + ROWS, "in/b: " + ROWS), run.recordsRead());
    assertEquals(Arrays.asList("out: " + ROWS), run.recordsStored());
    assertEquals(ROWS, run.counter("ROWS_JOINED"));
    assertOvertaken();

    Properties map = mapper.get(1, MINUTES);
    // YARN rounds the request up. The heap is four fifths of that on Tez, and else of the request.
    int besideHeap = Platform.isTez() ? 3072 - 2457 : 2048 - 1200;
    assertEquals(Integer.toString(besideHeap - 128), map.getProperty("megabytes"));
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

  /** A bag shows the order of its rows, and a sum of doubles that of its terms. */
  @Test
  void aGroupGivesTheSameFiles() throws Exception {
    Run run =
        assertFaultsChangeNoByte(
            stall("reducer", 1),
            stall("other", 2),
            "sums = FOREACH (GROUP passed BY key PARALLEL 2) {",
            "  tenths = FOREACH passed GENERATE id / 10.0;",
            "  GENERATE group, passed.id, SUM(tenths), (int) MAX(passed.key) AS key;",
            "}",
            "late = FILTER sums BY reducer(key) AND other(key);",
            "STORE late INTO '$out' USING PigStorage();");
    assertEquals(KEYS, run.rows().size());
    String bag =
        IntStream.range(0, ROWS)
            .filter(id -> key(id) == 1)
            .mapToObj(id -> "(" + id + ")")
            .collect(joining(",", "1\t{", "}\t"));
    assertTrue(run.rows().stream().anyMatch(row -> row.startsWith(bag)));
  }

  /** The hot key's rows are divided between the parts, which each attempt must do alike. */
  @Test
  void anOrderGivesTheSameFiles() throws Exception {
    Run run =
        assertFaultsChangeNoByte(
            stall("reducer", 0),
            stall("other", KEYS - 1),
            "sorted = ORDER passed BY key PARALLEL 2;",
            "late = FILTER sorted BY reducer(key) AND other(key);",
            "pairs = FOREACH late GENERATE key, id;",
            "STORE pairs INTO '$out' USING PigStorage();");
    assertIterableEquals(
        IntStream.range(0, ROWS)
            .boxed()
            .sorted(Comparator.comparingInt(FailingTasksTest::key))
            .map(id -> key(id) + "\t" + id)
            .collect(toList()),
        run.rows());
    assertTrue(run.parts().stream().allMatch(part -> part.contains(KEYS / 2 + "\t")));
  }

  /** Half of the rows have the key in the middle. */
  private static int key(int id) {
    return id % 2 == 0 ? KEYS / 2 : id / 2 % KEYS;
  }

  /**
   * One mapper is killed and another overtaken. When both reducers have fetched, the map outputs
   * are lost and one reducer is killed, so the two parts come from different attempts at each map.
   */
  private Run assertFaultsChangeNoByte(String... lines) throws Exception {
    Script script = withStallingMappers(lines);
    FutureTask<Properties> mapper = inBackground(() -> kill(stalled("mapper")));
    FutureTask<Boolean> loss =
        inBackground(() -> {
          Properties reducer = stalled("reducer");
          assertEquals("reducer", reducer.getProperty("kind"));
          stalled("other");
          Cluster.fault("lose-outputs");
          kill(reducer);
          return Platform.fileSystem().createNewFile(new Path(reports, "other.go"));
        });
    Run faulty = script.succeeds();
    assertEquals("mapper", mapper.get(1, MINUTES).getProperty("kind"));
    assertTrue(loss.get(1, MINUTES));
    assertOvertaken();

    // Every report exists by now, so no task stalls.
    Run sound = script.succeeds();
    assertEquals(2, sound.parts().size());
    assertEquals(sound.files().keySet(), faulty.files().keySet());
    assertIterableEquals(sound.rows(), faulty.rows());
    assertTrue(sound.files().equals(faulty.files()), "The rows are in other parts");
    assertEquals(sound.recordsRead(), faulty.recordsRead());
    assertEquals(sound.recordsStored(), faulty.recordsStored());
    return faulty;
  }

  /** The lines may use {@code passed}, in whose making the stalls "mapper" and "slow" occur. */
  private Script withStallingMappers(String... lines) throws IOException {
    return script(
            "REGISTER " + Cluster.jarOf(Stall.class) + ";",
            stall("mapper", 100_000),
            stall("slow", 220_000),
            "a = LOAD '$in/a' USING PigStorage() AS (id:int, key:int, padding);",
            "passed = FILTER a BY mapper(id) AND slow(id);",
            String.join("\n", lines))
        .file(
            "a",
            String.join("", rows(ROWS, i -> String.format("%07d\t%03d\t%51s\n", i, key(i), "x"))))
        .splitSize(ROWS / 3 * 64)
        .set("pigiron.memory", "1m")
        .set("pig.optimizer.rules.disabled", "PushUpFilter")
        .set("mapreduce.map.speculative", true)
        .set("mapreduce.reduce.speculative", false)
        .set("tez.am.speculation.enabled", true)
        .set("mapreduce.map.memory.mb", 1500)
        // Tez starts no second attempt on the first one's worker, so each must fit just one task.
        .set("tez.task.resource.memory.mb", 2500)
        .set("tez.am.resource.memory.mb", 1024)
        .set("mapreduce.job.reduce.slowstart.completedmaps", 1)
        .set("tez.shuffle-vertex-manager.min-src-fraction", 1)
        .set("tez.shuffle-vertex-manager.max-src-fraction", 1)
        // By default it takes minutes of failed fetches before a map runs again.
        .set("mapreduce.reduce.shuffle.maxfetchfailures", 1)
        .set("mapreduce.reduce.shuffle.max-fetch-failures-notifications", 1)
        .set("mapreduce.reduce.shuffle.retry-delay.max.ms", 1000)
        .set("tez.task.max.allowed.output.failures", 1);
  }

  private String stall(String name, int value) {
    return String.format(
        "DEFINE %s %s('%s/%1$s', '%d');", name, Stall.class.getName(), reports, value);
  }

  private void assertOvertaken() throws IOException {
    assertTrue(Platform.fileSystem().exists(new Path(reports, "slow")));
    assertFalse(Platform.fileSystem().exists(new Path(reports, "slow.gave-up")), "No speculation");
  }

  /** Waits for a task to stall, and gives what it said of itself. */
  private Properties stalled(String name) throws IOException, InterruptedException {
    Path report = new Path(reports, name);
    while (!Platform.fileSystem().exists(report)) {
      Thread.sleep(200);
    }
    Properties task = new Properties();
    try (InputStream in = Platform.fileSystem().open(report)) {
      task.load(in);
    }
    return task;
  }

  private static Properties kill(Properties task) throws IOException, InterruptedException {
    Cluster.fault("kill-task", task.getProperty("container"));
    return task;
  }

  private static <T> FutureTask<T> inBackground(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
    return task;
  }
}
