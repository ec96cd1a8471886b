package pigiron.it.sorts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.groups.Table.ROWS;
import static pigiron.it.groups.Table.bytesPerSplit;
import static pigiron.it.groups.Table.separately;
import static pigiron.it.groups.Table.together;
import static pigiron.it.joins.Tables.rows;

import java.util.HashSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.Run;

/** LIMIT, RANK and SAMPLE against stock, as far as stock's rows are determined. */
class LimitRankAndSampleTest {
  @Test
  void theFirstRowsOfAnOrder() {
    separately(
            "out_some = LIMIT (ORDER a BY s DESC, d, id PARALLEL 3) 25;",
            "out_nulls = LIMIT (ORDER a BY t, id DESC) 1;",
            "out_all = LIMIT (ORDER a BY u, id) 100000;",
            "sums = FOREACH (GROUP a BY i PARALLEL 2) GENERATE group, SUM(a.d) AS total;",
            "out_sums = LIMIT (ORDER sums BY total DESC, group) 5;")
        .splitSize(bytesPerSplit(3))
        .sameAsStock();
  }

  /** Stock can give these rows in reverse, so it is not the oracle here. */
  @Test
  @Everywhere
  void theFirstRowsOfAnOrderThatIsAlsoStoredAreInOrder() {
    Run run =
        together(
                "out_sorted = ORDER (FOREACH a GENERATE id, s) BY id DESC PARALLEL 2;",
                "out_first = LIMIT out_sorted 5;")
            .succeeds();
    assertEquals(ROWS, run.rows("out_sorted").size());
    assertEquals(run.rows("out_sorted").subList(0, 5), run.rows("out_first"));
  }

  @Test
  void aLimitMayBeAScalar() {
    together(
            "total = FOREACH (GROUP a ALL) GENERATE COUNT_STAR(a) AS n;",
            "sorted = ORDER a BY l DESC, id;",
            "out_sorted = LIMIT sorted total.n / 100;",
            "some = LIMIT a total.n / 50;",
            "out_count = FOREACH (GROUP some ALL) GENERATE COUNT_STAR(some);")
        .splitSize(bytesPerSplit(2))
        .sameAsStock();
  }

  /** Which rows a LIMIT takes from several splits is not promised, so those are only counted. */
  @Test
  void aLimitWithoutAnOrder() {
    separately(
            "some = LIMIT (FILTER a BY b) 250;",
            "out_count = FOREACH (GROUP some ALL) GENERATE COUNT_STAR(some), COUNT(some.b);",
            "out_all = LIMIT (FILTER a BY i == 1) 100000;",
            "out_none = LIMIT (FILTER a BY id < 0) 3;")
        .splitSize(bytesPerSplit(3))
        .outputsInAnyOrder("out_all")
        .sameAsStock();
  }

  @Test
  void aLimitEndsItsScanEarly() {
    Run run =
        separately(
                "x = LOAD '$in/x' USING PigStorage() AS (n:int);",
                "out = LIMIT (FILTER x BY n % 3 == 0) 10;")
            .file("x", rows(500_000, Integer::toString))
            .inAnyOrder()
            .sameAsStock();
    assertTrue(run.counter("ROWS_READ") < 100_000, run.counter("ROWS_READ") + " rows were read");
  }

  @Test
  @Everywhere
  void ranksWithAndWithoutKeys() {
    separately(
            "some = FILTER a BY b;",
            "out_numbered = RANK some;",
            "sorted = ORDER a BY d, id;",
            "out_sorted = RANK sorted;",
            "out_gaps = RANK a BY s DESC;",
            "out_dense = RANK a BY b, f DESC DENSE;",
            "counts = FOREACH (GROUP a BY i) GENERATE group, COUNT(a) AS n;",
            "ranked = RANK counts BY n DESC, group;",
            "out_leaders = FILTER ranked BY $0 <= 3;")
        // Otherwise stock on Tez reads the ORDER's input twice, and lists it twice.
        .set("pig.sort.readonce.loadfuncs", "org.apache.pig.builtin.PigStorage")
        .inKeyOrder(0)
        .sameAsStock();
  }

  /** On MapReduce these parts follow the splits of a temporary file, so only rows are compared. */
  @Test
  void ranksRunOnAcrossSplitsAndParts() {
    separately(
            "out_numbered = RANK a;",
            "out_gaps = RANK a BY l PARALLEL 3;",
            "out_dense = RANK a BY u DESC, t DENSE PARALLEL 3;")
        .splitSize(bytesPerSplit(3))
        .inAnyOrder()
        .sameAsStock();
  }

  @Test
  void aSampleHasItsShareOfTheRows() {
    Run run =
        together(
                "x = LOAD '$in/x' USING PigStorage() AS (n:int);",
                "out_none = SAMPLE x 0.0;",
                "out_all = SAMPLE x 1.0;",
                "out_some = SAMPLE x 0.3;",
                "out_count = FOREACH (GROUP a ALL) GENERATE COUNT(a);")
            .file("x", rows(10_000, Integer::toString))
            .splitSize(20_000)
            .succeeds();
    assertEquals(0, run.rows("out_none").size());
    assertEquals(10_000, new HashSet<>(run.rows("out_all")).size());
    List<String> some = run.rows("out_some");
    assertTrue(new HashSet<>(run.rows("out_all")).containsAll(some));
    assertEquals(some.size(), new HashSet<>(some).size());
    // This is more than eight standard deviations.
    assertEquals(3000, some.size(), 400);
  }
}
