package pigiron.it.groups;

import static pigiron.it.groups.Table.COLUMNS;
import static pigiron.it.groups.Table.bytesPerSplit;
import static pigiron.it.groups.Table.forEach;
import static pigiron.it.groups.Table.separately;
import static pigiron.it.groups.Table.together;

import org.junit.jupiter.api.Test;
import pigiron.it.harness.Everywhere;

/**
 * The parts of a GROUP, DISTINCT or JOIN: their names, the part of each key, and the order of keys.
 * That order is mostly by the key's serialised bytes, so negative numbers follow positive ones and
 * short texts come before long ones.
 */
class GroupPartsTest {
  @Test
  @Everywhere
  void keysOfEveryType() {
    separately(
            forEach(
                COLUMNS,
                "out_# = FOREACH (GROUP a BY # PARALLEL 3) GENERATE group, COUNT_STAR(a);"))
        .sameAsStock();
  }

  @Test
  @Everywhere
  void compositeAndComputedKeysWithNulls() {
    separately(
            "out_two = FOREACH (GROUP a BY (i, s) PARALLEL 3) GENERATE group, COUNT(a);",
            "out_three = FOREACH (GROUP a BY (b, u, l) PARALLEL 2)"
                + " GENERATE FLATTEN(group), group.u AS again, SUM(a.id);",
            "out_wide = FOREACH (GROUP a BY (f, d, bi, bd, t) PARALLEL 2)"
                + " GENERATE FLATTEN(group), MIN(a.id);",
            "out_computed = FOREACH (GROUP a BY (i % 7, UPPER(s)) PARALLEL 2)"
                + " GENERATE MAX(a.id), FLATTEN(group) AS (rest, loud);")
        .sameAsStock();
  }

  @Test
  @Everywhere
  void distinctRows() {
    separately(
            "out_one = DISTINCT (FOREACH a GENERATE l) PARALLEL 3;",
            "out_two = DISTINCT (FOREACH a GENERATE s, i) PARALLEL 3;",
            "out_other = DISTINCT (FOREACH a GENERATE b, u, f) PARALLEL 2;",
            "out_big = DISTINCT (FOREACH a GENERATE t, bd, bi, d);")
        .splitSize(bytesPerSplit(2))
        .sameAsStock();
  }

  @Test
  void rowsWithoutASchema() {
    separately(
            "raw = LOAD '$in/ragged' USING PigStorage();",
            "out_distinct = DISTINCT raw PARALLEL 2;",
            "raw = LOAD '$in/ragged' USING PigStorage();",
            "out_grouped = FOREACH (GROUP raw BY $0 PARALLEL 2)"
                + " GENERATE group, COUNT(raw), COUNT_STAR(raw), SUM(raw.$1);")
        .file("ragged", "1\t2\n01\t2\n1\t2\t\n1\t2\n1\t2\tx\n\t3\n\t3\n-1\t\n10\t4\n9\t4\n")
        .sameAsStock();
  }

  @Test
  void thereIsAPartForEachReducerEvenIfItIsEmpty() {
    separately(
            "SET default_parallel 4;",
            "out_default = FOREACH (GROUP a BY b) GENERATE group, COUNT(a);",
            "out_all = FOREACH (GROUP a ALL PARALLEL 3) GENERATE group, COUNT(a);",
            "out_constant = FOREACH (GROUP a BY 1 PARALLEL 2) GENERATE group, COUNT(a);",
            "out_filtered = FILTER (FOREACH (GROUP a BY i PARALLEL 2) GENERATE group,"
                + " COUNT(a) AS n) BY n > 32;")
        .sameAsStock();
  }

  @Test
  @Everywhere
  void plainJoins() {
    String few = "r = FOREACH (FILTER (LOAD '$in/a' USING PigStorage()) BY (int)$10 < 20)";
    String side = few + " GENERATE (int)$0 AS i, (chararray)$5 AS s, (int)$10 AS id;";
    separately(
            side,
            "out_number = FOREACH (JOIN a BY i, r BY i PARALLEL 3) GENERATE a::i, a::id, r::id;",
            side,
            "out_text = FOREACH (JOIN a BY s LEFT OUTER, r BY s PARALLEL 3)"
                + " GENERATE a::s, a::id, r::id;",
            side,
            "out_both = FOREACH (JOIN a BY (i, s), r BY (i, s)) GENERATE a::i, a::s, a::id, r::id;",
            "out_counts = FOREACH (GROUP a ALL) GENERATE COUNT(a);")
        .inKeyOrder(0)
        .outputInKeyOrder("out_both", 0, 1)
        .sameAsStock();
  }

  @Test
  void theFreeLayoutGivesTheSameRows() {
    together(
            "out_grouped = FOREACH (GROUP a BY (i, s) PARALLEL 3) GENERATE group, SUM(a.d);",
            "out_distinct = DISTINCT (FOREACH a GENERATE s, b) PARALLEL 2;",
            "r = FOREACH (FILTER a BY id < 9) GENERATE i, id;",
            "out_joined = FOREACH (JOIN a BY i, r BY i) GENERATE a::id, r::id;",
            "out_sorted = FOREACH (ORDER a BY s, id) GENERATE s, id;")
        .set("pigiron.layout", "free")
        .outputsInAnyOrder("out_grouped", "out_distinct", "out_joined")
        .sameAsStock();
  }

  /**
   * On MapReduce stock merges the three that combine, with the most reducers and with keys in
   * tuples.
   */
  @Test
  @Everywhere
  void severalShufflesOfOneLoad() {
    together(
            "out_int = FOREACH (GROUP a BY i PARALLEL 2) GENERATE group, COUNT(a);",
            "some = FILTER a BY id > 5;",
            "out_text = FOREACH (GROUP some BY s PARALLEL 3) GENERATE group, SUM(some.d);",
            "out_both = FOREACH (GROUP some BY (s, b) PARALLEL 1) GENERATE group, MAX(some.l);",
            "out_bags = FOREACH (GROUP a BY l PARALLEL 4) GENERATE group, SIZE(BagToTuple(a.id));",
            "out_distinct = DISTINCT (FOREACH a GENERATE s) PARALLEL 2;")
        .ignoringInputCounts()
        .sameAsStock();
  }

  /** A nested ORDER makes the shuffle compare keys by value, but on Tez not in these places. */
  @Test
  @Everywhere
  void keysBeforeANestedOrder() {
    String block = " BY i PARALLEL 1) { o = ORDER $1 BY id; GENERATE group, o.id";
    String other = "b = LOAD '$in/a' USING PigStorage() AS (i:int);";
    separately(
            "out_sorted = FOREACH (GROUP (ORDER a BY id)" + block + "; };",
            other + " n = FOREACH (GROUP b ALL) GENERATE COUNT(b) AS n;",
            "out_scalar = FOREACH (GROUP a" + block + ", n.n; };",
            other + " b = FILTER b BY i == 123456; g = FOREACH (GROUP a" + block + "; };",
            "out_joined = JOIN g BY group LEFT, b BY i USING 'replicated';")
        .ignoringInputCounts()
        .sameAsStock();
  }

  /** Tez sorts these keys by value only if they come from several vertices. */
  @Test
  @Everywhere
  void keysAfterAUnion() {
    together(
            "ints = FOREACH a GENERATE i;",
            "more = LOAD '$in/a' USING PigStorage() AS (i:int);",
            "out_two = FOREACH (GROUP (UNION ints, more) BY i) GENERATE group, COUNT($1);",
            "one = LOAD '$in/a' USING PigStorage() AS (i:int, l:long);",
            "SPLIT one INTO low IF l < 2, high IF l > 0;",
            "out_one = FOREACH (GROUP (UNION low, high) BY i) GENERATE group, COUNT($1);")
        .sameAsStock();
  }

  @Test
  void aShortRowWithoutASchemaGainsTheColumnsOfItsKey() {
    String load = "z = LOAD '$in/z' USING PigStorage();";
    separately(
            load,
            "out_sorted = ORDER z BY $2 DESC, $0;",
            load,
            "out_ranked = RANK z BY $2;",
            load,
            "out_top = FOREACH (GROUP z BY $2) { o = ORDER z BY $0; l = LIMIT o 2; GENERATE FLATTEN(l); };",
            load,
            "y = LOAD '$in/z' USING PigStorage() AS (p, q, r);",
            "out_joined = JOIN z BY $2 LEFT, y BY r;")
        .file("z", "1\ta\tx\n2\tb\n3\tc\ty\tmore\n")
        .sameAsStock();
  }
}
