package pigiron.it.joins;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static pigiron.it.harness.Script.script;
import static pigiron.it.joins.Tables.overTables;
import static pigiron.it.joins.Tables.rows;

import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pigiron.it.harness.Bytes;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;

class MergeJoinTest {
  private static final String LEFT = rows(3000, i -> i / 3 * 2 + "\tleft\t" + i);
  private static final String RIGHT = rows(6000, i -> (i / 2 - 9) * 3 + "\tthe right\t" + i);

  /**
   * Stock's merge join has too many limits to be the oracle here. Its plain join is, and that has
   * the parts of reducers.
   */
  private static Script merged(String... lines) {
    return overTables(lines)
        .file("a", LEFT)
        .file("b", RIGHT)
        .file("c", rows(500, i -> i * 4 + "\tz"))
        .stockReplacing("USING 'merge'", "")
        .inAnyOrder()
        .joinedBy("out", "merge");
  }

  /** Pig 0.17 is no oracle here: its merge join meets a null key of its own as a split ends. */
  @Test
  void givesThePartsOfStocksMergeJoin() {
    overTables("out = JOIN a BY k, b BY k USING 'merge';")
        .file("a", LEFT)
        .file("b", RIGHT)
        .splitSize(15_000)
        .joinedBy("out", "merge")
        .inKeyOrder(0)
        .sameAsStock();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "LEFT", "RIGHT"})
  void runsInOneJobWithoutAShuffle(String kind) {
    Run run =
        merged(
                "j = JOIN a BY k " + kind + ", b BY k USING 'merge';",
                "out = JOIN j BY b::k, c BY k USING 'merge';")
            .splitSize(15_000)
            .joinedBy("j", "merge")
            .sameAsStock();
    assertEquals(1, run.jobs().size());
    assertEquals(0, run.counter("ROWS_SHUFFLED"));
  }

  @Test
  @Everywhere
  void takesFiltersAndPrunedColumnsOnBothSides() {
    merged(
            "l = FILTER a BY x % 7 > 0;",
            "r = FOREACH (FILTER b BY y > 20) GENERATE y, k;",
            "out = JOIN l BY k FULL, r BY k USING 'merge';",
            "sparse = JOIN c BY k, b BY k USING 'merge-sparse';",
            "outPruned = FOREACH sparse GENERATE z, y;")
        .stockReplacing("USING 'merge-sparse'", "")
        .joinedBy("sparse", "merge")
        .splitSize(15_000)
        .sameAsStock();
  }

  @Test
  @Everywhere
  void readsThePartsThatOrderLeaves() {
    overTables(
            "byA = ORDER a BY s, k PARALLEL 3;",
            "byB = ORDER b BY s, k PARALLEL 5;",
            "STORE byA INTO '$in/sortedA';",
            "STORE byB INTO '$in/sortedB';",
            "exec;",
            "l = LOAD '$in/sortedA' USING PigStorage() AS (k:int, s:chararray, x:int);",
            "r = LOAD '$in/sortedB' USING PigStorage() AS (k:int, s:chararray, y:double);",
            "out = JOIN l BY (s, k) FULL, r BY (s, k) USING 'merge';")
        .stockReplacing("USING 'merge'", "")
        .joinedBy("out", "merge")
        .inAnyOrder()
        .sameAsStock();
  }

  @Test
  void inputThatCannotBeSearchedStillGivesTheRows() {
    merged(
            "l = LOAD '$in/l.gz' USING PigStorage() AS (k:int, s:chararray, x:int);",
            "r = LOAD '$in/r.gz' USING PigStorage() AS (k:int, s:chararray, y:double);",
            "z = LOAD '$in/r.bz2' USING PigStorage() AS (k:int, s:chararray, y:double);",
            "ordered = ORDER c BY k;",
            "out = JOIN a BY k FULL, r BY k USING 'merge';",
            "outBoth = JOIN l BY k FULL, z BY k USING 'merge';",
            "outOrdered = JOIN ordered BY k, b BY k USING 'merge';")
        .file("l.gz", Bytes.compressed(".gz", LEFT))
        .file("r.gz", Bytes.compressed(".gz", RIGHT))
        .file("r.bz2", Bytes.compressed(".bz2", RIGHT))
        .joinedBy("outOrdered", "shuffle")
        .splitSize(20_000)
        .sameAsStock();
  }

  @Test
  void searchesCtrlBRecords() {
    script(
            "l = LOAD '$in/l' USING PigStorage() AS (k:int);",
            "r = LOAD '$in/r' USING NewPigStorage(',') AS (k:int, text:chararray);",
            "j = JOIN l BY k, r BY k USING 'merge';",
            "sizes = FOREACH j GENERATE l::k, SIZE(text);",
            "STORE sizes INTO '$out';")
        .file("l", "5\n9000\n19999\n")
        .file("r", rows(20_000, i -> i + ",up|down").replace('\n', '\2').replace('|', '\n'))
        .splitSize(4)
        .joinedBy("j", "merge")
        .stores("5\t7", "9000\t7", "19999\t7");
  }

  @Test
  @Everywhere
  void anEmptyLeftSidePadsTheRightOnce() {
    merged(
            "l = LOAD '$in/parts' USING PigStorage() AS (k:int);",
            "e = LOAD '$in/empty' USING PigStorage() AS (k:int);",
            "out = JOIN l BY k RIGHT, c BY k USING 'merge';",
            "outEmpty = JOIN e BY k FULL, c BY k USING 'merge';")
        .file("parts/part-0", "")
        .file("parts/part-1", "")
        .file("parts/part-2", "8\n")
        .file("empty/_SUCCESS", "")
        .sameAsStock();
  }

  @Test
  void disorderNamesTheSideThePlaceAndBothKeys() {
    merged("out = JOIN a BY LOWER(s), b BY LOWER(s) USING 'merge';")
        .file("a", "1\tB\t1\n2\ta\t2\n")
        .file("b", "1\ta\t1\n2\tb\t2\n")
        .failsWith("left input", "key 'a' at offset 6 of ", "/in/a comes after key 'b'");
    merged("out = JOIN a BY k, b BY k USING 'merge';")
        .file("b", RIGHT + "4\tlate\t0\n")
        .failsWith("right input", "key 4 at offset " + RIGHT.length(), "after key 8970");
  }

  @Test
  void aLeftSideBelowTheWholeRightGivesNoRows() {
    Run run =
        merged("out = JOIN a BY k, b BY k USING 'merge';")
            .file("a", "5\n")
            .file("b", "8\n9\n")
            .succeeds();
    assertEquals(Collections.singletonList(""), run.parts("out"));
  }

  @Test
  void limitGetsAllItsRows() {
    Run run =
        overTables("j = JOIN a BY k, b BY k USING 'merge';", "out = LIMIT j 5;")
            .file("a", rows(20, String::valueOf))
            .file("b", rows(20, String::valueOf))
            .joinedBy("j", "merge")
            .succeeds();
    assertEquals(5, run.rows("out").size());
  }
}
