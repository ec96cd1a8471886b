package pigiron.it.sorts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.groups.Table.COLUMNS;
import static pigiron.it.groups.Table.bytesPerSplit;
import static pigiron.it.groups.Table.forEach;
import static pigiron.it.groups.Table.separately;
import static pigiron.it.groups.Table.together;
import static pigiron.it.joins.Tables.rows;
import static pigiron.it.loaders.Loaders.name;

import org.junit.jupiter.api.Test;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;
import pigiron.it.loaders.Loaders;

/** ORDER against stock. Stock does not repeat the order of ties, so equal keys have equal rows. */
class OrderTest {
  private static Run sameSequences(Script script, String... outputs) {
    Run stock = script.runStock();
    assertFalse(stock.failed(), stock::log);
    Run ours = script.succeeds();
    for (String output : outputs) {
      assertFalse(stock.parts(output).isEmpty(), output);
      SortedParts.assertSame(stock, ours, output);
    }
    assertEquals(stock.recordsStored(), ours.recordsStored());
    return ours;
  }

  /** Stock has a comparator for each type of a single key, and another for composite keys. */
  @Test
  void oneKeyOfEveryType() {
    together(forEach(COLUMNS, "out_# = ORDER (FOREACH a GENERATE #) BY #;")).sameAsStock();
  }

  @Test
  void oneDescendingKey() {
    together(forEach("l d s u", "out_# = ORDER (FOREACH a GENERATE #) BY # DESC;")).sameAsStock();
  }

  @Test
  void compositeKeysInBothDirections() {
    together(
            "out_some = ORDER a BY b, f DESC, u, t DESC, bd, id DESC;",
            "out_others = ORDER a BY s DESC, bi DESC, i, d, l DESC, id;",
            "out_star = ORDER (FOREACH a GENERATE s, i, u) BY *;",
            "out_star_desc = ORDER (FOREACH a GENERATE b, l, s) BY * DESC;")
        .splitSize(bytesPerSplit(2))
        .sameAsStock();
  }

  /** Stock has no order for NaN as a single double key, but has one within a composite key. */
  @Test
  void specialValuesAndRowsWithoutASchema() {
    String load = "x = LOAD '$in/x' USING PigStorage() AS (d:double, s:chararray, id:int);";
    separately(
            load,
            "out_numbers = ORDER x BY d, id;",
            "out_utf8 = ORDER x BY s;",
            "out_utf16 = ORDER x BY s, id;",
            "raw = LOAD '$in/ragged' USING PigStorage();",
            "out_raw = ORDER (FILTER raw BY $0 != 'x') BY *;")
        .file(
            "x",
            "NaN\t\uFF21\t1\n0.0\t😀\t2\n-0.0\ta\t3\nInfinity\t\uD7FF\t4\n\t\t5\n"
                + "-Infinity\t\uE000\t6\nNaN\té\t7\n4.9e-324\ta\0\t8\n")
        .file("ragged", "b\t1\na\t2\t3\nc\na\t10\nb\t\n")
        .sameAsStock();
  }

  @Test
  @Everywhere
  void partsAscendWhateverTheInput() {
    sameSequences(
        separately(
                "out_loaded = ORDER a BY s DESC, id PARALLEL 3;",
                "sums = FOREACH (GROUP a BY (i, b) PARALLEL 2) GENERATE FLATTEN(group), SUM(a.d);",
                "out_grouped = ORDER sums BY $2 DESC, $0, $1 PARALLEL 2;",
                "r = LOAD '$in/r' USING PigStorage() AS (k:int, n:int);",
                "out_joined = ORDER (JOIN a BY i, r BY k) BY n, id DESC PARALLEL 3;",
                "out_few = ORDER (FILTER a BY id < 2) BY id DESC PARALLEL 4;",
                "out_none = ORDER (FILTER a BY id < 0) BY id PARALLEL 2;")
            .file("r", rows(9, i -> i % 3 + "\t" + i))
            .splitSize(bytesPerSplit(2)),
        "out_loaded",
        "out_grouped",
        "out_joined",
        "out_few",
        "out_none");
  }

  @Test
  void theRowsOfAnotherLoader() {
    sameSequences(
        separately(
                "lines = LOAD '$in/a' USING "
                    + name(Loaders.Uncommented.class)
                    + "() AS (line:chararray);",
                "out_lines = ORDER lines BY line PARALLEL 3;",
                "out_count = FOREACH (GROUP a ALL) GENERATE COUNT(a);")
            .partlyNative(),
        "out_lines");
  }

  /** Four rows in five have one key, and the budget holds a small part of them. */
  @Test
  void aHotKeyIsSharedAmongPartsAtAnyBudget() {
    Run run =
        sameSequences(
            separately(
                    "x = LOAD '$in/x' USING PigStorage() AS (k:int, s:chararray);",
                    "out = ORDER x BY k PARALLEL 4;")
                .file(
                    "x",
                    rows(
                        20_000,
                        i -> i % 5 > 0 ? "7\thot" : i * 7919 % 20_011 * 2 - 9000 + "\trow " + i))
                .set("pigiron.memory", "64k")
                .splitSize(100_000),
            "out");
    for (String part : run.parts("out")) {
      long lines = part.chars().filter(c -> c == '\n').count();
      assertTrue(lines < 10_000, "A part has " + lines + " of 20,000 rows");
    }
  }

  @Test
  void thereIsNoSamplingJob() {
    Run loaded = separately("out = ORDER a BY s, id PARALLEL 2;").succeeds();
    Run grouped =
        separately(
                "counts = FOREACH (GROUP a BY s) GENERATE group, COUNT(a) AS n;",
                "out = LIMIT (ORDER counts BY n DESC, group) 3;")
            .sameAsStock();
    assertEquals(1, loaded.jobs().size());
    assertTrue(grouped.jobs().size() <= 2, grouped.jobs().size() + " jobs");
  }

  /** The second join runs with Pigiron off, so Pig's own index and merge read the parts. */
  @Test
  void aStoredOrderCanBeMergeJoined() {
    String schema = " AS (i:int, id:int);";
    Run run =
        together(
                "sorted = ORDER (FOREACH (FILTER a BY id < 99) GENERATE i, id) BY i PARALLEL 3;",
                "STORE sorted INTO '$in/sorted' USING PigStorage(); exec;",
                "l = LOAD '$in/sorted' USING PigStorage()" + schema,
                "r = LOAD '$in/sorted' USING PigStorage()" + schema,
                "out_ours = JOIN l BY i, r BY i USING 'merge';",
                "exec; SET pigiron.enabled false;",
                "l = LOAD '$in/sorted' USING PigStorage()" + schema,
                "r = LOAD '$in/sorted' USING PigStorage()" + schema,
                "out_stocks = JOIN l BY i, r BY i USING 'merge';")
            .stockReplacing(" USING 'merge'", "")
            .joinedBy("out_ours", "merge")
            .inAnyOrder()
            .sameAsStock();
    assertFalse(run.log().contains("JOIN out_stocks: native"), run::log);
  }
}
