package pigiron.it.joins;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.harness.Script.script;
import static pigiron.it.joins.Tables.overTables;
import static pigiron.it.joins.Tables.rows;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;

class ShuffleJoinTest {
  private static Script shuffled(String... lines) {
    return overTables(lines).set("pigiron.broadcast", 0).joinedBy("out", "shuffle");
  }

  @Test
  @Everywhere
  void everyKind() {
    shuffled(
            "out = JOIN a BY k, b BY k;",
            "outLeft = JOIN a BY k LEFT, b BY k USING 'hash' PARALLEL 2;",
            "outRight = JOIN a BY k RIGHT, b BY k PARALLEL 3;",
            "outFull = JOIN a BY k FULL, b BY k PARALLEL 2;",
            "outThree = JOIN a BY k, b BY k, c BY k PARALLEL 2;")
        .splitSize(200)
        .inKeyOrder(0, 3)
        .sameAsStock();
  }

  @Test
  void everySortOfKey() {
    shuffled(
            "u = LOAD '$in/b' USING PigStorage() AS (k, s, y);",
            "v = LOAD '$in/c' USING PigStorage() AS (k, z);",
            "twin = FOREACH a GENERATE *;",
            "out = JOIN a BY (k, s) FULL, b BY (k, s);",
            "outComputed = JOIN a BY (x % 5, UPPER(s)), b BY (k - 1, s) USING 'bloom';",
            "outUntyped = JOIN u BY k LEFT, v BY k;",
            "outHalfTyped = JOIN u BY k, a BY k;",
            "outWidened = JOIN a BY k, b BY y, c BY k;",
            "outStar = JOIN a BY *, twin BY *;")
        .outputInKeyOrder("out", 0, 1, 3, 4)
        .outputInKeyOrder("outComputed", 3, 4)
        .outputInKeyOrder("outStar", 0, 1, 2)
        .inKeyOrder(0)
        .sameAsStock();
  }

  @Test
  void inputsWithoutASchema() {
    shuffled(
            "r = LOAD '$in/ragged' USING PigStorage();",
            "bare = LOAD '$in/c' USING PigStorage();",
            "out = JOIN r BY $0, bare BY $0;",
            "outLeft = JOIN r BY $0 LEFT, b BY k;",
            "j = JOIN bare BY $0, r BY $0 USING 'replicated';",
            "outPicked = FOREACH j GENERATE $1, (int) $2 + 1, $4;")
        .file("ragged", "2\n4\ta\n4\tb\tc\td\n99\te\n\tf\n")
        .outputInKeyOrder("out", 0)
        .outputInKeyOrder("outLeft", 0)
        .sameAsStock();
  }

  @Test
  @Everywhere
  void aChainTakesOneShuffleForEachJoin() {
    Run run =
        shuffled(
                "again = LOAD '$in/again' USING PigStorage() AS (k:int);",
                "ab = JOIN a BY k FULL, b BY k PARALLEL 2;",
                "abc = JOIN ab BY b::k LEFT, c BY k USING 'replicated';",
                "out = JOIN again BY k RIGHT, abc BY x PARALLEL 3;")
            .file("again", rows(40, String::valueOf))
            .inKeyOrder(0, 3)
            .sameAsStock();
    assertEquals(3, run.parts("out").size());
    assertTrue(run.jobs().size() <= 2);
  }

  @Test
  void emptyInputs() {
    shuffled(
            "none = LOAD '$in/none' USING PigStorage() AS (k:int, v);",
            "nothing = FILTER b BY k > 1000;",
            "out = JOIN none BY k FULL, a BY k PARALLEL 2;",
            "outBoth = JOIN none BY k FULL, nothing BY k;",
            "outReplicated = JOIN a BY k LEFT, none BY k USING 'replicated';")
        .file("none", "")
        .outputInKeyOrder("out", 2)
        .sameAsStock();
  }

  @ParameterizedTest
  @CsvSource({"default_parallel, 3, 3", "pig.exec.reducers.bytes.per.reducer, 200, 4"})
  void theNumberOfPartsFollowsTheSettings(String setting, int value, int parts) {
    Run run =
        shuffled("SET " + setting + " " + value + ";", "out = JOIN a BY k, b BY k;").succeeds();
    assertEquals(parts, run.parts("out").size());
  }

  @Test
  void nullKeysAreSpreadOverTheReducersIfTheLayoutIsFree() {
    Run run =
        shuffled("out = JOIN a BY k LEFT, b BY k PARALLEL 4;")
            .file("a", rows(1000, i -> "\tx\t") + "1\ty\t\n")
            .file("b", "1\tz\t\n\tw\t\n")
            .set("pigiron.layout", "free")
            .inAnyOrder()
            .sameAsStock();
    assertEquals(1001, run.rows("out").size());
    assertEquals(4, run.parts("out").size());
    run.parts("out").forEach(part -> assertTrue(part.split("\n").length > 150));
  }

  @Test
  void keysOnWhichStockDisagreesWithItselfFollowItsReplicatedJoin() {
    script(
            "l = LOAD '$in/keys' USING PigStorage() AS (d:double, n:bigdecimal, id:int);",
            "r = LOAD '$in/keys' USING PigStorage() AS (d:double, n:bigdecimal, id:int);",
            "doubles = JOIN l BY d, r BY d PARALLEL 2;",
            "decimals = JOIN l BY n, r BY n PARALLEL 2;",
            "STORE doubles INTO '$out/doubles';",
            "STORE decimals INTO '$out/decimals';")
        .file("keys", "NaN\t1.0\t1\n0.0\t1.00\t2\n-0.0\t+1.0\t3\nNaN\t\t4\n")
        .stockReplacing("PARALLEL 2", "USING 'replicated'")
        .inAnyOrder()
        .sameAsStock();
  }

  @Test
  void aSelectiveSmallSideCutsTheLargeOneBeforeTheShuffle() {
    Run run =
        overTables(
                "few = FILTER b BY k % 50 == 0;", "out = JOIN a BY k RIGHT, few BY k PARALLEL 2;")
            .file("a", rows(10_000, i -> i % 900 + "\tlarge\t" + i))
            .file("b", rows(1000, i -> i + "\tsmall\t1"))
            .joinedBy("out", "shuffle")
            .inKeyOrder(3)
            .sameAsStock();
    assertTrue(run.counter("ROWS_SHUFFLED") < 1000);
  }

  @Test
  void oneKeyMayBeLargerThanTheBudget() {
    Run run =
        shuffled("out = JOIN a BY k FULL, b BY k;")
            .file("a", rows(30_000, i -> String.format("%d\t%030d\t1", i, i)))
            .file("b", rows(20_000, i -> String.format("7\t%030d\t1", i)))
            .set("pigiron.memory", "64k")
            .inKeyOrder(0, 3)
            .sameAsStock();
    assertTrue(run.counter("SPILLED_BYTES") > 0);
  }
}
