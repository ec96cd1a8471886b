package pigiron.it.joins;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.harness.Script.script;
import static pigiron.it.joins.Tables.overTables;
import static pigiron.it.joins.Tables.rows;

import java.util.Arrays;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;

class SkewedJoinTest {
  /** Three rows in five have the key 7. */
  private static String skewed(int count) {
    return rows(count, i -> (i % 5 < 3 ? 7 : i) + "\tsome text\t" + i);
  }

  private static int[] partSizes(Run run) {
    return run.parts("out").stream().mapToInt(part -> part.split("\n").length).toArray();
  }

  private static long partsWithTheHotKey(Run run) {
    return run.parts("out").stream().filter(part -> ("\n" + part).contains("\n7\t")).count();
  }

  @Test
  @Everywhere
  void everyKindGivesThePlainJoinsRows() {
    overTables(
            "grouped = DISTINCT a;",
            "outInner = JOIN a BY k, b BY k USING 'skewed' PARALLEL 3;",
            "outFull = JOIN a BY (k, 1) FULL, b BY (k, 1) USING 'skewed' PARALLEL 3;",
            "outHotRight = JOIN b BY k LEFT, a BY k USING 'skewed' PARALLEL 3;",
            "outBlindLeft = JOIN grouped BY k LEFT, b BY k USING 'skewed' PARALLEL 3;",
            "outBlindRight = JOIN grouped BY k RIGHT, b BY k USING 'skewed' PARALLEL 3;")
        .file("a", skewed(500) + "\tnull\t0\n")
        .stockReplacing("USING 'skewed'", "")
        .joinedBy("outFull", "skewed")
        .inAnyOrder()
        .sameAsStock();
  }

  @ParameterizedTest
  @CsvSource({"USING 'skewed', stock, 4", "USING 'skewed', stock, 16", "USING 'hash', free, 4"})
  void noReducerGetsMuchMoreThanItsShare(String using, String layout, int reducers) {
    Run run =
        overTables("out = JOIN a BY k, b BY k " + using + " PARALLEL " + reducers + ";")
            .file("a", skewed(60_000))
            .file("b", rows(60_000, i -> i + "\t\t"))
            .set("pigiron.layout", layout)
            .set("pigiron.broadcast", 0)
            .joinedBy("out", "skewed")
            .succeeds();
    int[] sizes = partSizes(run);
    assertEquals(reducers, sizes.length);
    assertEquals(60_000, Arrays.stream(sizes).sum());
    assertTrue(
        Arrays.stream(sizes).allMatch(size -> size <= 1.3 * 60_000 / reducers),
        Arrays.toString(sizes));
    assertTrue(
        Pattern.compile("hot key 7 in out has (59|60)\\.\\d% of the rows of a")
            .matcher(run.log())
            .find(),
        run.log());
    assertEquals(1, run.jobs().size());
  }

  @Test
  void aLowerMemusageSharesAKeyAmongMoreReducers() {
    Script script =
        overTables("out = JOIN a BY k, b BY k USING 'skewed' PARALLEL 8;")
            .file("a", rows(4000, i -> (i % 10 == 0 ? 7 : i) + "\t\t" + i));
    assertEquals(
        2, partsWithTheHotKey(script.set("pig.skewedjoin.reduce.memusage", 0.9).succeeds()));
    assertEquals(
        8, partsWithTheHotKey(script.set("pig.skewedjoin.reduce.memusage", 0.1).succeeds()));
  }

  @Test
  void aSharedKeyIsNotPaddedWhereItHasNoRows() {
    script(
            "l = LOAD '$in/l' USING PigStorage() AS (k:chararray, v:int);",
            "r = LOAD '$in/r' USING PigStorage() AS (k:chararray, w:chararray);",
            "j = JOIN l BY k FULL, r BY k USING 'skewed' PARALLEL 8;",
            "STORE j INTO '$out';")
        .file("l", "k\t1\nk\t2\nk\t3\n")
        .file("r", "k\tx\nz\ty\n")
        .inAnyOrder()
        .stores("k\t1\tk\tx", "k\t2\tk\tx", "k\t3\tk\tx", "\t\tz\ty");
  }

  @Test
  void anEmptyLeftSideIsPadded() {
    script(
            "l = LOAD '$in/l' USING PigStorage() AS (k:chararray, v:int);",
            "r = LOAD '$in/r' USING PigStorage() AS (k:chararray, w:int);",
            "j = JOIN l BY k RIGHT, r BY k USING 'skewed' PARALLEL 2;",
            "STORE j INTO '$out';")
        .file("l", "")
        .file("r", "a\t1\n")
        .stores("\t\ta\t1");
  }
}
