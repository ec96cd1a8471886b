package pigiron.it.joins;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.harness.Script.script;
import static pigiron.it.joins.Tables.overTables;
import static pigiron.it.joins.Tables.rows;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.OnCluster;
import pigiron.it.harness.Run;

class ReplicatedJoinTest {
  @Test
  void loadsRecordsThatEndInCtrlB() {
    script(
            "recs = LOAD '$in/notes' USING NewPigStorage(',') AS (id:int, text:chararray);",
            "DUMP recs;")
        .file("notes", "1,up\ndown\u00022,flat\u0002")
        .prints("(1,up\ndown)", "(2,flat)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "LEFT OUTER"})
  void joinsTypedFiles(String kind) {
    Run run =
        script(
                "A = LOAD '$in/emp' USING PigStorage() AS (f1:int, f2:int, f3:int);",
                "B = LOAD '$in/salary' USING PigStorage() AS (f1:int, f2:int, f3:int);",
                "C = JOIN A BY f1 " + kind + ", B BY f1 USING 'replicated';",
                "STORE C INTO '$out';")
            .file("emp", rows(50, i -> i % 20 + "\t" + i + "\t") + "\t1\t1\n")
            .file("salary", rows(20, i -> i % 15 + "\t" + i + "\t7") + "\t2\t2\n")
            .splitSize(150)
            .joinedBy("C", "replicated")
            .sameAsStock();
    assertEquals(run.rows().size(), run.counter("ROWS_JOINED"));
    assertEquals(1, run.jobs().size());
  }

  @Test
  @Everywhere
  void joinsThreeUntypedFilesThatNameNoLoader() {
    script(
            "SET pig.default.load.func PigStorage;",
            "big = LOAD '$in/big' AS (b1,b2,b3);",
            "tiny = LOAD '$in/tiny' AS (t1,t2,t3);",
            "mini = LOAD '$in/mini' AS (m1,m2,m3);",
            "D = JOIN big BY b1, tiny BY t1, mini BY m1 USING 'replicated';",
            "STORE D INTO '$out';")
        .file("big", "1\ta\tb\n01\tc\td\n2\te\n3\tf\tg\th\n")
        .file("tiny", "1\tt\tu\n2\tv\tw\n2\tx\ty\n3\t\t\n")
        .file("mini", "2\tm\tn\n1\to\tp\n1.0\tq\tr\n")
        .joinedBy("D", "replicated")
        .sameAsStock();
  }

  @Test
  void aChainOfSmallJoinsIsOneJob() {
    Run run =
        overTables(
                "ab = JOIN a BY (k, s) LEFT, b BY (k, s) USING 'replicated';",
                "odd = FILTER ab BY x % 3 > 0;",
                "out = JOIN odd BY a::k, c BY k;")
            .set("pigiron.layout", "free")
            .joinedBy("out", "replicated")
            .inAnyOrder()
            .sameAsStock();
    assertEquals(1, run.jobs().size());
  }

  @Test
  void aFreeLayoutReplicatesTheSmallSideUnlessItsRowsAreKept() {
    overTables(
            "outFirst = JOIN c BY k, a BY k;",
            "outRight = JOIN c BY k RIGHT, a BY k;",
            "outFull = JOIN c BY k FULL, a BY k;",
            "outParts = JOIN c BY k, a BY k PARALLEL 2;")
        .set("pigiron.layout", "free")
        .joinedBy("outFirst", "replicated")
        .joinedBy("outRight", "replicated")
        .joinedBy("outFull", "shuffle")
        .joinedBy("outParts", "replicated")
        .inAnyOrder()
        .sameAsStock();
  }

  @Test
  void anInputIsJudgedAfterItsFiltersAndProjections() {
    overTables(
            "wide = LOAD '$in/wide' USING PigStorage() AS (k:int, text:chararray);",
            "few = FILTER wide BY k % 100 == 0;",
            "narrow = FOREACH wide GENERATE k;",
            "outAll = JOIN a BY k LEFT, wide BY k;",
            "outFew = JOIN a BY k LEFT, few BY k;",
            "outNarrow = JOIN a BY k LEFT, narrow BY k;")
        .file("wide", rows(1000, i -> String.format("%d\t%0200d", i, i)))
        .set("pigiron.broadcast", "100k")
        .set("pigiron.layout", "free")
        .joinedBy("outAll", "shuffle")
        .joinedBy("outFew", "replicated")
        .joinedBy("outNarrow", "replicated")
        .inAnyOrder()
        .sameAsStock();
  }

  @Test
  @Everywhere
  @OnCluster
  void aSideFromAShuffleComesThroughAFileIfItIsLarge() {
    script(
            "keys = LOAD '$in/keys' USING PigStorage() AS (k:int);",
            "big = LOAD '$in/big' USING PigStorage() AS (k:int, text:chararray);",
            "made = DISTINCT big PARALLEL 2;",
            "out = JOIN keys BY k, made BY k USING 'replicated';",
            "STORE out INTO '$out' USING PigStorage();")
        .file("keys", rows(200, i -> "" + 100 * i))
        .file("big", rows(20_000, i -> String.format("%d\t%060d", i, i)))
        .set("pig.join.replicated.max.bytes", 600_000)
        .joinedBy("out", "replicated")
        .stores(rows(200, i -> String.format("%d\t%1$d\t%1$060d", 100 * i)).split("\n"));
  }

  @Test
  void aTableTakesAtMostTwiceItsUsedColumnsAndSixteenBytesARow() {
    Run run =
        overTables(
                "big = LOAD '$in/big' USING PigStorage() AS (k:long, used:chararray, unused);",
                "j = JOIN c BY k, big BY k USING 'replicated';",
                "out = FOREACH j GENERATE z, used;")
            .file("big", rows(20_000, i -> String.format("%d\t%010d\t%0200d", 1000 * i, i, i)))
            .joinedBy("j", "replicated")
            .succeeds();
    long perRow = run.counter("PEAK_NATIVE_BYTES") / 20_000;
    assertTrue(perRow >= 8 + 10 && perRow <= 2 * (8 + 10) + 16, perRow + " bytes a row");
  }

  @Test
  void aSmallSideThatDoesNotFitIsSpilledAndKeepsStocksOrder() {
    Run run =
        overTables(
                "big = LOAD '$in/big' USING PigStorage() AS (k:int, text:chararray);",
                "unknown = DISTINCT big;",
                "outKnown = JOIN a BY k LEFT, big BY k USING 'replicated';",
                "outUnknown = JOIN a BY k LEFT, unknown BY k USING 'replicated';")
            .file("big", rows(20_000, i -> String.format("%d\t%060d", i, i)))
            .set("pigiron.memory", "256k")
            .joinedBy("outKnown", "replicated")
            .joinedBy("outUnknown", "replicated")
            .sameAsStock();
    assertTrue(run.counter("SPILLED_BYTES") > 0);
    assertTrue(run.counter("PEAK_NATIVE_BYTES") > 0);
  }
}
