package pigiron.it.sorts;

import static pigiron.it.groups.Table.bytesPerSplit;
import static pigiron.it.groups.Table.separately;
import static pigiron.it.joins.Tables.rows;

import org.junit.jupiter.api.Test;
import pigiron.it.harness.Everywhere;

/** The first rows of each key, by keys that leave no ties. */
class TopOfEachKeyTest {
  @Test
  @Everywhere
  void aNestedOrderAndLimit() {
    separately(
            "out_three = FOREACH (GROUP a BY i PARALLEL 2) { o = ORDER a BY d DESC, s, id;"
                + " top = LIMIT o 3; GENERATE FLATTEN(top); };",
            "out_latest = FOREACH (GROUP a BY (s, b) PARALLEL 2) { o = ORDER a BY t DESC, id DESC;"
                + " top = LIMIT o 1; GENERATE FLATTEN(group), FLATTEN(top.(t, id)), COUNT(a); };",
            "out_bag = FOREACH (GROUP a BY u) { some = FILTER a BY l > 0; o = ORDER some BY l, id;"
                + " top = LIMIT o 4; GENERATE group, top.(l, id), SUM(top.d); };",
            "out_all = FOREACH (GROUP a ALL) { o = ORDER a BY bd, id; top = LIMIT o 1000;"
                + " GENERATE FLATTEN(top.id); };")
        .splitSize(bytesPerSplit(3))
        .sameAsStock();
  }

  /** TOP's bag is in the order of its heap, which depends on the order of its input. */
  @Test
  void theFunctionTop() {
    separately(
            "p = FOREACH a GENERATE s, id * 7919 % 601 AS score, d;",
            "out_number = FOREACH (GROUP p BY s PARALLEL 2) GENERATE FLATTEN(TOP(3, 1, p));",
            "p = FOREACH a GENERATE i, (chararray)id AS name;",
            "out_text = FOREACH (GROUP p BY i) { top = TOP(1, 1, p); GENERATE FLATTEN(top); };")
        .splitSize(bytesPerSplit(3))
        .inKeyOrder(0)
        .sameAsStock();
  }

  /** A heap of two has only one order. */
  @Test
  void topStartsWithTheLastRowThatItKeeps() {
    String load = "p = FOREACH a GENERATE s, id * 7919 % 601 AS score;";
    separately(
            load,
            "out_flat = FOREACH (GROUP p BY s) GENERATE FLATTEN(TOP(2, 1, p));",
            load,
            "out_bag = FOREACH (GROUP p BY s) { top = TOP(2, 1, p); GENERATE group, top.score; };")
        .splitSize(bytesPerSplit(3))
        .sameAsStock();
  }

  /** Stock does not promise which rows it takes, so only what they share is stored. */
  @Test
  void aNestedLimitAlone() {
    separately(
            "out_one = FOREACH (GROUP a BY (i, s) PARALLEL 2) { one = LIMIT a 1;"
                + " GENERATE FLATTEN(one.(i, s)); };",
            "out_count = FOREACH (GROUP a BY l) { some = LIMIT a 25;"
                + " GENERATE group, COUNT_STAR(some); };")
        .splitSize(bytesPerSplit(3))
        .sameAsStock();
  }

  @Test
  void moreKeysThanTheBudgetHolds() {
    separately(
            "x = LOAD '$in/x' USING PigStorage() AS (k:int, score:int, s:chararray);",
            "out = FOREACH (GROUP x BY k PARALLEL 2) { o = ORDER x BY score DESC;"
                + " top = LIMIT o 2; GENERATE FLATTEN(top); };")
        .file("x", rows(20_000, i -> i % 2 * (i % 3001) + "\t" + i * 7919 % 20_011 + "\trow " + i))
        .set("pigiron.memory", "64k")
        .splitSize(200_000)
        .sameAsStock();
  }
}
