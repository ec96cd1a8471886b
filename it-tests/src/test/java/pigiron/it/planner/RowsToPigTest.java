package pigiron.it.planner;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.joins.Tables.overTables;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;

/** Pig's own operators after a native join, and between two. */
class RowsToPigTest {
  /** The lines use the join {@code j}. */
  private static Script after(String using, String... lines) {
    List<String> all = new ArrayList<>();
    all.add(Udfs.DEFINED);
    all.add("j = JOIN a BY k LEFT, b BY k " + using + ";");
    all.addAll(Arrays.asList(lines));
    return overTables(all.toArray(new String[0])).set("pigiron.broadcast", 0).splitSize(250);
  }

  /** The lines use {@code p}, which has a bag. A key that holds it stays with Pig. */
  private static Script withABag(String using, String... lines) {
    List<String> all = new ArrayList<>();
    all.add("p = FOREACH j GENERATE x, y, TOBAG(a::k) AS keys;");
    all.addAll(Arrays.asList(lines));
    return after(using, all.toArray(new String[0])).leftToPig("STORE", "which Pig runs");
  }

  @Everywhere
  @ParameterizedTest
  @ValueSource(strings = {"USING 'replicated'", "PARALLEL 2"})
  void order(String using) {
    Run run =
        withABag(using, "out = ORDER p BY x DESC, y, keys PARALLEL 2;")
            .leftToPig("ORDER out", "a bag")
            .sameAsStock();
    assertTrue(run.rows("out").get(0).startsWith("60\t"));
    assertEquals(run.rows("out").size(), run.counter("ROWS_JOINED"));
  }

  @Everywhere
  @ParameterizedTest
  @ValueSource(strings = {"USING 'replicated'", "PARALLEL 2"})
  void rank(String using) {
    Script script =
        withABag(using, "ranked = RANK p BY x, y, keys;", "out = FOREACH ranked GENERATE $0;")
            .leftToPig("RANK ranked", "a bag")
            .leftToPig("FOREACH", "which Pig runs");
    (using.contains("replicated") ? script : script.inAnyOrder()).sameAsStock();
  }

  @Everywhere
  @ParameterizedTest
  @ValueSource(strings = {"USING 'replicated'", "PARALLEL 2"})
  void limitGetsAllItsRows(String using) {
    Run run =
        withABag(using, "q = FOREACH p GENERATE x, FLATTEN(TOBAG(Width()));", "out = LIMIT q 50;")
            .leftToPig("FOREACH q", "whole row")
            .leftToPig("LIMIT", "which Pig runs")
            .succeeds();
    assertEquals(50, run.rows("out").size());
  }

  @Test
  @Everywhere
  void severalOperatorsShareOneJoin() {
    after(
            "PARALLEL 2",
            "outGrouped = FOREACH (GROUP j BY a::s PARALLEL 1) GENERATE group, SUM(j.y), COUNT_STAR(j);",
            "outNested = FOREACH (GROUP j BY a::k PARALLEL 1) { d = DISTINCT j.x; GENERATE group, COUNT(d);"
                + " };",
            "outCrossed = CROSS outGrouped, c;")
        .set("pig.exec.mapPartAgg", true)
        .outputsInAnyOrder("outCrossed")
        .sameAsStock();
  }

  @Test
  void whatOnlyPigCanComputeLeavesTheJoinsAroundItInOneJob() {
    Run run =
        after(
                "USING 'replicated'",
                "e = FOREACH j GENERATE Twice(a::k) AS k, ToDate((long) x * 86400000L) AS day,"
                    + " TOMAP('y', y) AS m;",
                "f = FILTER e BY GetDay(day) > 3 AND m#'y' IS NOT NULL;",
                "out = JOIN f BY k, c BY k USING 'replicated';")
            .sameAsStock();
    assertEquals(1, run.jobs().size());
    assertTrue(run.counter("JVM_VALUES") > 0);
  }

  @Test
  void aUsersFunctionSeesEachRowOnce() {
    overTables(
            Udfs.DEFINED,
            "left_ = FOREACH a GENERATE k, Serial(k) AS n;",
            "right_ = FOREACH b GENERATE k, Serial(k) AS n;",
            "out = JOIN left_ BY k, right_ BY k USING 'replicated';")
        .sameAsStock();
  }

  @Test
  void dumpWithALimitWorksWhereFetchIsOn() {
    overTables(
            "few = LIMIT (FOREACH (FILTER c BY k > 2) GENERATE z) 2;",
            "DUMP few;",
            "first = LIMIT c 1;",
            "DUMP first;",
            "j = LIMIT (JOIN first BY k, b BY k USING 'replicated') 1;",
            "DUMP j;")
        .set("opt.fetch", true)
        .partlyNative()
        .sameAsStock();
  }
}
