package pigiron.it.groups;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.harness.Script.script;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.OnCluster;
import pigiron.it.harness.Platform;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;

/** Independent branches whose small results meet in one reducer. */
class SharedReducerTest {
  @Test
  @Everywhere
  @OnCluster
  void groupsTheirJoinAndACogroupAreOneJob() {
    assertOneShuffle(
        3,
        withSums(
                2_000,
                "both = JOIN x BY key FULL, y BY key;",
                "c = LOAD '$in/b' USING PigStorage() AS (key:int, id:int);",
                "out = FOREACH (COGROUP both BY x::key, c BY key)",
                "  GENERATE group, SUM(both.x::total), SUM(both.y::total), MAX(c.id);")
            .sameAsStock());
  }

  @Test
  void aBranchWithoutRowsEndsAtOnce() {
    assertOneShuffle(
        2,
        withSums(2_000, "none = FILTER y BY total < 0;", "out = JOIN x BY key LEFT, none BY key;")
            .file("b", "")
            .inKeyOrder(0)
            .sameAsStock());
  }

  @Test
  void theJoinSpillsWhileItsInputsAreStillBeingMade() {
    Run run =
        withSums(200_000, "out = JOIN x BY key, y BY key;")
            .set("pigiron.memory", "1m")
            .sameAsStock();
    assertOneShuffle(2, run);
    assertTrue(run.counter("SPILLED_BYTES") > 0);
  }

  /** Tez has a vertex of one task for each LOAD. */
  private static void assertOneShuffle(int loads, Run run) {
    assertEquals(1, run.jobs().size());
    if (Platform.isTez()) {
      assertEquals(
          loads + 1L,
          run.counters("org.apache.tez.common.counters.DAGCounter").get("NUM_SUCCEEDED_TASKS"));
    }
  }

  private static Script withSums(int rows, String... lines) {
    return script(
            "a = LOAD '$in/a' USING PigStorage() AS (key:int, id:int);",
            "b = LOAD '$in/b' USING PigStorage() AS (key:int, id:int);",
            "x = FOREACH (GROUP a BY key) GENERATE group AS key, SUM(a.id) AS total;",
            "y = FOREACH (GROUP b BY key) GENERATE group AS key, COUNT(b) AS total;",
            String.join("\n", lines),
            "STORE out INTO '$out' USING PigStorage();")
        .file("a", table(rows, 2))
        .file("b", table(rows, 3));
  }

  private static String table(int rows, int step) {
    return IntStream.range(0, rows)
        .mapToObj(id -> (id % 100 == 0 ? "" : "" + id / 2 * step) + "\t" + id + "\n")
        .collect(joining());
  }
}
