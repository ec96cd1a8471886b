package pigiron.it.planner;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.joins.Tables.overTables;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;

/** Scripts in which jobs must wait for one another, or share rows. */
class ScriptShapesTest {
  @Test
  @Everywhere
  void aJoinIsStoredAndUsedTwiceMore() {
    overTables(
            "out = JOIN a BY k, b BY k PARALLEL 2;",
            "SPLIT out INTO low IF x < 30, high OTHERWISE;",
            "outLow = JOIN low BY a::k LEFT, c BY k USING 'replicated';",
            "outBoth = JOIN low BY a::k, high BY a::k;",
            "outSmall = JOIN high BY a::k, low BY a::k USING 'replicated';")
        .outputInKeyOrder("out", 0)
        .outputInKeyOrder("outBoth", 0)
        .inAnyOrder()
        .sameAsStock();
  }

  @Test
  @Everywhere
  void aUnionOfJoinsFeedsAJoin() {
    overTables(
            "one = JOIN a BY k, b BY k PARALLEL 2;",
            "two = JOIN a BY x, b BY k USING 'replicated';",
            "both = UNION one, two;",
            "keys = DISTINCT c;",
            "out = JOIN both BY x LEFT, keys BY k USING 'replicated';")
        .inAnyOrder()
        .sameAsStock();
  }

  @Test
  @Everywhere
  void aUnionIsReplicatedAndStored() {
    overTables(
            "l = FOREACH a GENERATE k;",
            "r = FOREACH b GENERATE k;",
            "out = UNION l, r;",
            "outJoined = JOIN c BY k, out BY k USING 'replicated';")
        .sameAsStock();
  }

  @Test
  @Everywhere
  void aUnionsRowsAreCountedWhenItsInputsAreStoredToo() {
    overTables(
            "outL = FOREACH a GENERATE k;",
            "r = FOREACH b GENERATE k;",
            "l = FILTER outL BY k > 2;",
            "outMore = FILTER outL BY k > 4;",
            "out = UNION l, r;",
            "again = FOREACH c GENERATE (int) k;",
            "outOther = UNION again, l;")
        .inAnyOrder()
        .sameAsStock();
  }

  @Test
  @Everywhere
  void aJoinWaitsForEveryStoreThatItLoads() {
    overTables(
            "outA = FILTER a BY x > 3;",
            "outB = JOIN b BY k, c BY k PARALLEL 2;",
            "unique = DISTINCT b;",
            "outC = JOIN c BY k, unique BY k PARALLEL 2;",
            "l = LOAD '$out/outA' USING PigStorage() AS (k:int);",
            "m = LOAD '$out/outB' USING PigStorage() AS (k:int);",
            "n = LOAD '$out/outC' USING PigStorage() AS (k:int);",
            "out = JOIN l BY k, m BY k, n BY k USING 'replicated';")
        .outputInKeyOrder("outB", 0)
        .outputInKeyOrder("outC", 0)
        .sameAsStock();
  }

  @Everywhere
  @ParameterizedTest
  @ValueSource(strings = {"USING 'replicated'", "PARALLEL 2"})
  void oneScalarIsUsedOnBothSidesAndAfter(String using) {
    Script script =
        overTables(
            "top = FOREACH (GROUP c ALL) GENERATE MAX(c.k) AS k;",
            "l = FILTER a BY k < top.k;",
            "r = FOREACH b GENERATE k, y * top.k AS y;",
            "j = JOIN l BY k, r BY k " + using + ";",
            "out = FOREACH j GENERATE x - top.k, y;");
    (using.contains("replicated") ? script : script.inAnyOrder()).sameAsStock();
  }

  @Test
  @Everywhere
  void aScalarComesFromTheJoinsOwnInputAndIsUsedAfterAUnion() {
    overTables(
            "one = FILTER a BY x == 5;",
            "more = FILTER a BY x > 40;",
            "both = UNION a, more;",
            "u = FILTER both BY k != one.k;",
            "out = JOIN u BY k + one.x, b BY k USING 'replicated';")
        // On Tez, stock cannot read a scalar in a replicated join's key.
        .stockReplacing("one.x", "5")
        .inAnyOrder()
        .sameAsStock();
  }

  @Test
  void aScalarIsReadOnceForABatchUnlessItsTypeIsInDoubt() {
    String scalar = "top = FOREACH (GROUP c ALL) GENERATE MAX(c.k) AS k, MIN(c.z) AS z;";
    String use = "out = FOREACH a GENERATE x * top.k, CONCAT(s, top.z), top.k;";
    assertTrue(overTables(scalar, use).sameAsStock().counter("JVM_VALUES") < 10);
    overTables(
            Udfs.DEFINED,
            "one = FOREACH (GROUP c ALL) GENERATE Liar(1) AS lie;",
            "e = FOREACH a GENERATE k, one.lie;",
            "out = JOIN e BY k, b BY k;")
        .inKeyOrder(0)
        .sameAsStock();
  }

  @Test
  void aGroupAfterAJoinThatIsReplicatedUnaskedKeepsItsOwnParallel() {
    Run run =
        overTables(
                "outWide = FOREACH (GROUP a BY k PARALLEL 3) GENERATE group, COUNT(a);",
                "j = JOIN a BY k LEFT, c BY k;",
                "outOne = FOREACH (GROUP j BY s PARALLEL 1) GENERATE group, COUNT(j);")
            .joinedBy("j", "replicated")
            .sameAsStock();
    assertEquals(3, run.parts("outWide").size());
    assertEquals(1, run.parts("outOne").size());
  }

  @Test
  @Everywhere
  void aBroadcastReachesEveryReducerThatPigSizesLate() {
    overTables(
            "j = JOIN a BY k, b BY k PARALLEL 2;",
            "counts = FOREACH (GROUP j BY a::k) GENERATE group AS k, COUNT(j);",
            "words = FOREACH j GENERATE a::k AS k, FLATTEN(TOKENIZE(a::s));",
            "both = JOIN counts BY k LEFT, words BY k USING 'replicated';",
            "out = JOIN both BY counts::k FULL, c BY k;")
        .set("pigiron.broadcast", 0)
        .stockReplacing(" USING 'replicated'", "")
        .inAnyOrder()
        .sameAsStock();
  }

  @Test
  void aMacroRunsWithMultiQueryOff() {
    overTables(
            "DEFINE matched(l, r) RETURNS j { $j = JOIN $l BY k, $r BY k; };",
            "out = matched(a, b);",
            "outAgain = matched(a, c);")
        .set("opt.multiquery", false)
        .inKeyOrder(0)
        .sameAsStock();
  }
}
