package pigiron.it.faults;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static pigiron.it.harness.Script.script;
import static pigiron.it.joins.Tables.rows;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;

/**
 * What a script or its consumer can see of a shuffle: the parts, their order, and a partitioner.
 */
class ShufflesKeepStocksPromisesTest {
  /** Joins 11 splits of unsorted rows to a small side, as {@code j}. */
  private static Script afterPlainJoin(String... lines) {
    return script(
            "a = LOAD '$in/a' USING PigStorage() AS (k:int, n:int);",
            "b = LOAD '$in/b' USING PigStorage() AS (id:int, name:chararray);",
            "j = JOIN a BY k, b BY id;",
            String.join("\n", lines))
        .file("a", rows(1100, i -> String.format("%04d\t%04d", i * 37 % 50, i)))
        .file("b", rows(50, i -> i + "\tname" + i))
        .splitSize(1000);
  }

  @Test
  @Everywhere
  void aPlainJoinWithASmallSideStoresStocksParts() {
    afterPlainJoin("STORE j INTO '$out' USING PigStorage();").inKeyOrder(0).sameAsStock();
  }

  @Test
  void aPlainJoinWithASmallSideStoresOneHeader() {
    Run run =
        afterPlainJoin(
                "STORE j INTO '$out' USING org.apache.pig.piggybank.storage.CSVExcelStorage(",
                "  ',', 'NO_MULTILINE', 'UNIX', 'WRITE_OUTPUT_HEADER');")
            .partlyNative()
            .succeeds();
    assertEquals(1, run.rows().stream().filter(row -> row.startsWith("a::k,")).count());
    assertEquals(1101, run.rows().size());
  }

  @Test
  void aStoredPlainJoinCanBeMergeJoined() {
    afterPlainJoin(
            "STORE j INTO '$in/joined' USING PigStorage();",
            "exec;",
            "l = LOAD '$in/joined' USING PigStorage() AS (k:int, n:int, id:int, name:chararray);",
            "r = LOAD '$in/b' USING PigStorage() AS (id:int, name:chararray);",
            "merged = JOIN l BY k, r BY id USING 'merge';",
            "STORE merged INTO '$out' USING PigStorage();")
        .joinedBy("merged", "merge")
        .inAnyOrder()
        .sameAsStock();
  }

  /** Otherwise a task that is run again could lose or repeat rows further on. */
  @Test
  @Everywhere
  void aShuffledJoinGivesTheSameRowsInTheSameOrderEachTime() {
    Script script =
        afterPlainJoin(
                "some = LIMIT j 3;",
                "STORE j INTO '$out/all' USING PigStorage();",
                "STORE some INTO '$out/some' USING PigStorage();")
            .set("pigiron.broadcast", 0)
            .joinedBy("j", "shuffle")
            .partlyNative();
    Run first = script.succeeds();
    Run second = script.succeeds();
    assertEquals(3, first.rows("some").size());
    assertEquals(first.rows("some"), second.rows("some"));
    assertEquals(first.parts("all"), second.parts("all"));
  }

  @Test
  @Everywhere
  void aUsersPartitionerSeesEveryRow() {
    Run run =
        script(
                "a = LOAD '$in/a' USING PigStorage() AS (k:int);",
                "g = GROUP a BY k PARTITION BY " + InTurn.class.getName() + " PARALLEL 2;",
                "counts = FOREACH g GENERATE group, COUNT(a);",
                "STORE counts INTO '$out' USING PigStorage();")
            .file("a", "7\n7\n")
            .partlyNative()
            .sameAsStock();
    assertEquals(Arrays.asList("7\t1\n", "7\t1\n"), run.parts());
  }
}
