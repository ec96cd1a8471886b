package pigiron.it.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.cluster.Cluster.rows;
import static pigiron.it.cluster.Cluster.withOneAttempt;
import static pigiron.it.harness.Script.script;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Collections;
import java.util.function.IntFunction;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import pigiron.it.harness.OnlyOnCluster;
import pigiron.it.harness.Platform;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;

/** Work that is larger than memory, in containers of 1024 MB with the default heap. */
@OnlyOnCluster
class ContainerMemoryTest {
  /** A "small" side of 400 MB. */
  private static final Path SMALL = Platform.freshPath();

  private static final int SMALL_ROWS = 2_000_000;
  private static final int STEP = 1000;
  private static final String PADDING = String.join("", Collections.nCopies(191, "x"));

  /**
   * One key's rows, with each id once. Their 640 MB overflow a reducer's buffer for its fetches.
   */
  private static final Path LARGE = Platform.freshPath();

  private static final int ROWS = 10_000_000;

  /** Keeps each map's output small enough to be fetched into the heap, as in a large job. */
  private static final int BLOCK = 12 << 20;

  /** For output that is too large for the harness to hold. */
  private final Path result = Platform.freshPath();

  @BeforeAll
  static void writeInputs() throws IOException {
    Path small = Cluster.write(128 << 20, SMALL_ROWS, i -> i + "\t" + PADDING + "\n");
    assertTrue(Platform.fileSystem().rename(small, SMALL));
    Path large = Cluster.write(BLOCK, ROWS, i -> line(idOfRow(i)) + "\n");
    assertTrue(Platform.fileSystem().rename(large, LARGE));
  }

  @AfterAll
  static void deleteInputs() throws IOException {
    Platform.fileSystem().delete(SMALL, false);
    Platform.fileSystem().delete(LARGE, false);
  }

  @AfterEach
  void deleteResult() throws IOException {
    Platform.fileSystem().delete(result, true);
  }

  @Test
  void aReplicatedJoin() {
    Run run =
        join("small BY id")
            .joinedBy("both", "replicated")
            .stores(rows(SMALL_ROWS / STEP, i -> i * STEP + "\t" + i * STEP + "\t" + PADDING));
    assertTrue(run.counter("ROWS_READ") > SMALL_ROWS);
  }

  /** The control: with a budget that is too large, and the side held three times, YARN steps in. */
  @Test
  void aBudgetBeyondTheContainerIsKilled() {
    join("small BY id, again BY id, more BY id")
        .set("pigiron.memory", "8g")
        .failsWith("beyond the 'PHYSICAL' memory limit");
  }

  @Test
  void aGroupOfTenMillionKeys() throws IOException {
    overLargeInput(
            "sums = FOREACH (GROUP a BY text) GENERATE SUM(a.id) AS id;",
            "b = FOREACH (GROUP sums ALL) GENERATE COUNT(sums), SUM(sums.id);",
            "STORE b INTO '$out' USING PigStorage();")
        .stores(ROWS + "\t" + ROWS * (ROWS - 1L) / 2);
  }

  @Test
  void anOrder() throws IOException {
    overLargeInput("b = ORDER a BY id;", storeResult()).succeeds();
    assertResult(ContainerMemoryTest::line);
  }

  @Test
  void aNestedDistinctOfOneKey() throws IOException {
    overLargeInput(
            "b = FOREACH (GROUP a BY key) { u = DISTINCT a.text; GENERATE group, COUNT(u); }",
            "STORE b INTO '$out' USING PigStorage();")
        .stores("k\t" + ROWS);
  }

  @Test
  void aNestedOrderOfOneKey() throws IOException {
    overLargeInput(
            "b = FOREACH (GROUP a BY key) { o = ORDER a BY id; GENERATE FLATTEN(o), COUNT(a); }",
            storeResult())
        .succeeds();
    assertResult(id -> line(id) + "\t" + ROWS);
  }

  /** The count has the whole bag made before its first row can leave. */
  @Test
  void aFlattenOfOneKey() throws IOException {
    overLargeInput("b = FOREACH (GROUP a BY key) GENERATE FLATTEN(a), COUNT(a);", storeResult())
        .succeeds();
    assertResult(row -> line(idOfRow(row)) + "\t" + ROWS);
  }

  @Test
  void anAccumulatorOfOneKey() throws IOException {
    long sum = 0;
    for (int row = 0; row < ROWS; row++) {
      sum = Checksum.with(Checksum.with(sum, idOfRow(row)), text(idOfRow(row)));
    }
    overLargeInput(
            "b = FOREACH (GROUP a BY key) GENERATE " + Checksum.class.getName() + "(a.(id, text));",
            "STORE b INTO '$out' USING PigStorage();")
        .stores(Long.toString(sum));
  }

  private static int idOfRow(int row) {
    return (int) (row * 7_777_777L % ROWS);
  }

  private static String text(int id) {
    return id + " is the number of this row, and of no other one";
  }

  private static String line(int id) {
    return "k\t" + id + "\t" + text(id);
  }

  private String storeResult() {
    return "STORE b INTO '" + result + "' USING PigStorage();";
  }

  private void assertResult(IntFunction<String> line) throws IOException {
    FileStatus[] parts = Platform.fileSystem().globStatus(new Path(result, "part-*"));
    assertEquals(1, parts.length);
    try (BufferedReader reader =
        new BufferedReader(
            new InputStreamReader(Platform.fileSystem().open(parts[0].getPath()), UTF_8))) {
      for (int row = 0; row < ROWS; row++) {
        assertEquals(line.apply(row), reader.readLine());
      }
      assertNull(reader.readLine());
    }
  }

  private static Script overLargeInput(String... lines) throws IOException {
    return withOneAttempt(
        script(
            "REGISTER " + Cluster.jarOf(Checksum.class) + ";",
            "SET default_parallel 1;",
            "SET dfs.blocksize " + BLOCK + ";",
            "a = LOAD '"
                + LARGE
                + "' USING PigStorage() AS (key:chararray, id:int, text:chararray);",
            String.join("\n", lines)));
  }

  private static Script join(String sides) {
    String load = " = LOAD '" + SMALL + "' USING PigStorage() AS (id:int, text:chararray);";
    return withOneAttempt(
        script(
                "keys = LOAD '$in/keys' USING PigStorage() AS (id:int);",
                "small" + load,
                "again" + load,
                "more" + load,
                "both = JOIN keys BY id, " + sides + " USING 'replicated';",
                "STORE both INTO '$out' USING PigStorage();")
            .file("keys", String.join("", rows(SMALL_ROWS / STEP, i -> i * STEP + "\n"))));
  }
}
