package pigiron.it.faults;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.harness.Script.script;
import static pigiron.it.joins.Tables.rows;
import static pigiron.it.loaders.Loaders.name;

import org.junit.jupiter.api.Test;
import pigiron.it.faults.UserCode.Catalog;
import pigiron.it.faults.UserCode.SevenReducers;
import pigiron.it.harness.Bytes;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;
import pigiron.it.loaders.Loaders;

/** Plans that give the right rows, but could read more or use fewer reducers than stock's. */
class PlansCostNoMoreThanStocksTest {
  /** Has 5,000 bytes. */
  private static final String KEYS = rows(1000, i -> String.format("%04d", i));

  /** Stores a join of {@code a} and {@code b}, which the lines define. */
  private static Script joining(String... lines) {
    return script(
            String.join("\n", lines),
            "j = JOIN a BY k, b BY k;",
            "STORE j INTO '$out' USING PigStorage();")
        .file("keys", KEYS)
        .set("pigiron.broadcast", 0)
        .joinedBy("j", "shuffle")
        .inAnyOrder()
        .partlyNative();
  }

  private static void assertReducers(int expected, Script script) {
    Run stock = script.runStock();
    Run ours = script.succeeds();
    assertEquals(expected, stock.parts().size(), "Stock's parts");
    assertEquals(expected, ours.parts().size(), "Our parts");
    assertEquals(1000, ours.rows().size());
  }

  @Test
  void aLoadersStatisticsDecideTheNumberOfReducers() {
    String loader = Catalog.class.getName().replace("$", "\\$") + "('$in')";
    assertReducers(
        10,
        joining(
            "a = LOAD 'sales.keys' USING " + loader + " AS (k:int);",
            "b = LOAD 'stock.keys' USING " + loader + " AS (k:int);"));
  }

  @Test
  void filesStoredEarlierInTheScriptCountForTheNumberOfReducers() {
    assertReducers(
        10,
        joining(
                "keys = LOAD '$in/keys' USING PigStorage() AS (k:chararray);",
                "wide = FOREACH keys GENERATE k, '" + String.format("%044d", 0) + "';",
                "STORE wide INTO '$in/copy' USING PigStorage();",
                "a = LOAD '$in/copy' USING PigStorage() AS (k:int);",
                "b = LOAD '$in/copy' USING PigStorage() AS (k:int);")
            .set("pig.exec.reducers.bytes.per.reducer", 10_500));
  }

  @Test
  void aUsersEstimatorDecidesTheNumberOfReducers() {
    assertReducers(
        7,
        joining(
                "a = LOAD '$in/keys' USING PigStorage() AS (k:int);",
                "b = LOAD '$in/keys' USING PigStorage() AS (k:int);")
            .set("pig.exec.reducer.estimator", SevenReducers.class.getName()));
  }

  /** The side has 20 MB of text in 100 KB of gzip. */
  @Test
  void aSideThatIsSmallOnlyWhenCompressedIsNotReplicatedUnasked() {
    Run run =
        script(
                "a = LOAD '$in/a' USING PigStorage() AS (k:int);",
                "b = LOAD '$in/b.gz' USING PigStorage() AS (k:int, note:chararray);",
                "j = JOIN a BY k LEFT OUTER, b BY k;",
                "total = FOREACH (GROUP j ALL) GENERATE COUNT(j), SIZE(MAX(j.note));",
                "STORE total INTO '$out' USING PigStorage();")
            .file("a", KEYS)
            .file(
                "b.gz",
                Bytes.compressed(".gz", rows(20_000, i -> String.format("%d\t%01000d", i, 0))))
            .set("pigiron.broadcast", "4m")
            .set("pigiron.memory", "8m")
            .joinedBy("j", "shuffle")
            .partlyNative()
            .stores("1000\t1000");
    assertEquals(21_000, run.counter("ROWS_READ"));
  }

  @Test
  void theTasksOfAMergeJoinShareAFilteredRightSide() {
    int count = 100_000;
    Run run =
        script(
                "l = LOAD '$in/l' USING PigStorage() AS (k:int);",
                "r = LOAD '$in/r' USING PigStorage() AS (k:int, kind:chararray);",
                "rare = FILTER r BY kind == 'rare';",
                "j = JOIN l BY k, rare BY k USING 'merge';",
                "STORE j INTO '$out' USING PigStorage();")
            .file("l", rows(1000, i -> String.format("%09d", 100 * i)))
            .file("r", rows(count, i -> i + (i == 99_900 ? "\trare" : "\tusual")))
            .splitSize(1000)
            .joinedBy("j", "replicated, as a filter leaves too few rows")
            .stores("99900\t99900\trare");
    long read = run.counter("ROWS_READ");
    assertTrue(read < 3L * count, "Ten tasks read " + read + " rows of " + count);
  }

  @Test
  void aColumnWhoseNameStartsWithBagIsNoBag() {
    script(
            "lines = LOAD '$in/a' USING "
                + name(Loaders.Uncommented.class)
                + "() AS (line:chararray);",
            "a = FOREACH lines GENERATE FLATTEN(TOBAG(line)) AS baggage:chararray;",
            "named = FOREACH (GROUP a BY baggage) GENERATE FLATTEN(a);",
            "b = LOAD '$in/a' USING PigStorage() AS (k:chararray);",
            "j = JOIN named BY $0, b BY k USING 'replicated';",
            "STORE j INTO '$out' USING PigStorage();")
        .file("a", "trunk\ncase\n")
        .joinedBy("j", "replicated")
        .inAnyOrder()
        .partlyNative()
        .sameAsStock();
  }
}
