package pigiron.it.cluster;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.cluster.Cluster.rows;
import static pigiron.it.harness.Script.script;

import java.io.IOException;
import java.util.Collections;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import pigiron.it.harness.OnlyOnCluster;
import pigiron.it.harness.Platform;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;

/** A replicated join of a 400 MB "small" side, in containers of 1024 MB with the default heap. */
@OnlyOnCluster
class ContainerMemoryTest {
  private static final int ROWS = 2_000_000;
  private static final int STEP = 1000;
  private static final String PADDING = String.join("", Collections.nCopies(191, "x"));
  private static final Path SMALL = Platform.freshPath();

  @BeforeAll
  static void writeSmallSide() throws IOException {
    Path written = Cluster.write(128 << 20, ROWS, i -> i + "\t" + PADDING + "\n");
    assertTrue(Platform.fileSystem().rename(written, SMALL));
  }

  @AfterAll
  static void deleteSmallSide() throws IOException {
    Platform.fileSystem().delete(SMALL, false);
  }

  @Test
  void theDefaultBudgetFitsTheContainer() {
    Run run =
        join("small BY id")
            .joinedBy("both", "replicated")
            .stores(rows(ROWS / STEP, i -> i * STEP + "\t" + i * STEP + "\t" + PADDING));
    assertTrue(run.counter("ROWS_READ") > ROWS);
  }

  /** The control: with a budget that is too large, and the side held three times, YARN steps in. */
  @Test
  void aBudgetBeyondTheContainerIsKilled() {
    join("small BY id, again BY id, more BY id")
        .set("pigiron.memory", "8g")
        .failsWith("beyond the 'PHYSICAL' memory limit");
  }

  /** No task gets a second attempt, so a single kill fails the job. */
  private static Script join(String sides) {
    String load = " = LOAD '" + SMALL + "' USING PigStorage() AS (id:int, text:chararray);";
    return script(
            "keys = LOAD '$in/keys' USING PigStorage() AS (id:int);",
            "small" + load,
            "again" + load,
            "more" + load,
            "both = JOIN keys BY id, " + sides + " USING 'replicated';",
            "STORE both INTO '$out' USING PigStorage();")
        .file("keys", String.join("", rows(ROWS / STEP, i -> i * STEP + "\n")))
        .set("mapreduce.map.maxattempts", 1)
        .set("mapreduce.reduce.maxattempts", 1)
        .set("tez.am.task.max.failed.attempts", 1);
  }
}
