package pigiron.it.groups;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.groups.Table.COLUMNS;
import static pigiron.it.groups.Table.ROWS;
import static pigiron.it.groups.Table.bytesPerSplit;
import static pigiron.it.groups.Table.forEach;
import static pigiron.it.groups.Table.separately;
import static pigiron.it.groups.Table.together;
import static pigiron.it.joins.Tables.rows;

import org.junit.jupiter.api.Test;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;

/** The values of aggregates, and how often their input is read and shuffled. */
class AggregatesTest {
  private static final String EVERY_AGGREGATE =
      String.join(
          ", ",
          "COUNT(a), COUNT_STAR(a)",
          String.join(", ", forEach(COLUMNS, "COUNT(a.#)")),
          String.join(", ", forEach("i l f d u bi bd", "SUM(a.#), AVG(a.#)")),
          String.join(", ", forEach("i l f d s u bi bd t", "MIN(a.#), MAX(a.#)")));

  @Test
  @Everywhere
  void everyAggregateOfEveryType() {
    separately(
            "out_keyed = FOREACH (GROUP a BY i PARALLEL 2) GENERATE group, "
                + EVERY_AGGREGATE
                + ";",
            "out_all = FOREACH (GROUP a ALL) GENERATE group, " + EVERY_AGGREGATE + ";")
        .splitSize(bytesPerSplit(3))
        .sameAsStock();
  }

  /** Each key has one kind of trouble, and its result does not depend on the order of its rows. */
  @Test
  void overflowInfinitiesAndBadValues() {
    String aggregates =
        String.join(", ", forEach("i l f d u", "SUM(x.#), AVG(x.#), MIN(x.#), MAX(x.#)"));
    separately(
            "x = LOAD '$in/x' USING PigStorage(',')",
            "  AS (k:chararray, i:int, l:long, f:float, d:double, u);",
            "out = FOREACH (GROUP x BY k) GENERATE group, COUNT(x.i), COUNT(x.u), "
                + aggregates
                + ";")
        .file(
            "x",
            rows(2, i -> "most,2147483647,9223372036854775807,3.4e38,1.7e308,1.7e308")
                + rows(2, i -> "least,-2147483648,-9223372036854775808,-3.4e38,-1.7e308,-1.7e308")
                + "infinite,1,1,Infinity,Infinity,Infinity\ninfinite,1,1,1,1,1\n"
                + "opposite,1,1,Infinity,Infinity,Infinity\n"
                + "opposite,1,1,-Infinity,-Infinity,-Infinity\n"
                + "nan,1,1,1,1,1\nnan,1,1,NaN,NaN,NaN\nnan,1,1,2,2,2\n"
                + "zeros,0,0,0.0,0.0,0.0\nzeros,0,0,-0.0,-0.0,-0.0\n"
                + "minus zero,0,0,-0.0,-0.0,-0.0\n"
                + "widened,1,9007199254740993,0.1,0.1,0.1\n"
                + "spelled,1.9,2L,4f,8d, 16\nspelled,1,1,1,1,32d\nspelled,1,1,1,1,0x1p6\n"
                + "some bad,x,x,x,x,\nsome bad,4,4,4,4,4\n"
                + "all bad,x,x,x,x,\n")
        .sameAsStock();
  }

  @Test
  void anUntypedValueThatIsNoNumberIsSkippedByAvgAndFailsSum() {
    String load = "x = LOAD '$in/x' USING PigStorage() AS (u);";
    String values = "4\nfour\n2\n";
    separately(load, "out = FOREACH (GROUP x ALL) GENERATE AVG(x.u), COUNT(x.u);")
        .file("x", values)
        .sameAsStock();
    Script sum =
        separately(load, "out = FOREACH (GROUP x ALL) GENERATE SUM(x.u);").file("x", values);
    assertTrue(sum.runStock().failed());
    sum.failsWith("four");
  }

  @Test
  void nothingFailsForAGroupThatAFilterDrops() {
    Script.script(
            "a = LOAD '$in/a' USING PigStorage() AS (k:int, n:int, u);",
            "g = GROUP a BY k;",
            "big = FILTER g BY COUNT(a) > 1;",
            "r = FOREACH big { even = FILTER a BY 6 % n == 0; GENERATE group, COUNT(even), SUM(a.u); };",
            "STORE r INTO '$out' USING PigStorage();")
        .file("a", "1\t2\t5\n1\t4\t6\n2\t0\tnot a number\n")
        .partlyNative()
        .sameAsStock();
  }

  /** Pig's MATCHES keeps a compiled pattern, which cannot be serialised, once it has run. */
  @Test
  void theClientsSampleLeavesNoStateInThePlan() {
    Script.script(
            "a = LOAD '$in/a' USING PigStorage() AS (k:int, s:chararray);",
            "some = FILTER a BY s MATCHES '.*a.*';",
            "r = ORDER some BY k PARALLEL 2;",
            "STORE r INTO '$out' USING PigStorage();")
        .file("a", "2\tba\u0085\n1\té\u2028a\n3\t😀a\n4\tb\n")
        .inAnyOrder()
        .sameAsStock();
  }

  @Test
  void noRowsMakeNoGroups() {
    separately(
            "none = FILTER a BY id < 0;",
            "out_all = FOREACH (GROUP none ALL) GENERATE COUNT(none), SUM(none.d);",
            "none = FILTER a BY id < 0;",
            "out_distinct = DISTINCT none PARALLEL 2;",
            "empty = LOAD '$in/empty' USING PigStorage() AS (k:int);",
            "out_keyed = FOREACH (GROUP empty BY k PARALLEL 2) GENERATE group, COUNT(empty);")
        .file("empty", "")
        .sameAsStock();
  }

  @Test
  void nestedOperatorsUnderAggregates() {
    separately(
            "out_filter = FOREACH (GROUP a BY s PARALLEL 2) { some = FILTER a BY d > 0;"
                + " none = FILTER a BY id < 0; GENERATE group, COUNT(a), COUNT(some), SUM(some.l),"
                + " MAX(some.t), SIZE(some), COUNT(none), SUM(none.i), AVG(none.d), MIN(none.s),"
                + " (IsEmpty(some) ? 'no' : 'yes'); };",
            "out_projection = FOREACH (GROUP a BY i) { p = FOREACH a GENERATE l * 2 AS twice,"
                + " UPPER(s) AS loud; q = a.(d, s); GENERATE group, SUM(p.twice), MAX(p.loud),"
                + " COUNT(p), COUNT(q), AVG(q.d); };",
            "out_distinct = FOREACH (GROUP a BY i PARALLEL 2) { texts = DISTINCT a.s;"
                + " GENERATE group, COUNT(texts), COUNT_STAR(texts), COUNT(a); };",
            "out_several = FOREACH (GROUP a BY (b, f) PARALLEL 2) { numbers = DISTINCT a.l;"
                + " pairs = a.(s, u); unique = DISTINCT pairs; some = FILTER a BY i > 0;"
                + " times = DISTINCT some.t; GENERATE FLATTEN(group), SUM(numbers), COUNT(unique),"
                + " COUNT_STAR(unique), COUNT(times), MAX(a.id); };")
        .splitSize(bytesPerSplit(2))
        .sameAsStock();
  }

  @Test
  void expressionsAndFiltersOverAggregates() {
    separately(
            "out_computed = FOREACH (GROUP a BY s) GENERATE UPPER(group) AS loud, COUNT(a) + 1,"
                + " SUM(a.l) / COUNT(a.l), (MAX(a.d) > 0 ? MIN(a.i) : -1), ROUND(AVG(a.f)) AS mean;",
            "often = FILTER (GROUP a BY i PARALLEL 2) BY COUNT(a) > 30 AND SUM(a.d) != 0;",
            "out_having = FOREACH often GENERATE group, MAX(a.s);",
            "sizes = FOREACH (GROUP a BY (i, b)) GENERATE COUNT_STAR(a) AS n;",
            "out_twice = FOREACH (GROUP sizes BY n PARALLEL 2) GENERATE group, COUNT(sizes);",
            "total = FOREACH (GROUP a ALL) GENERATE COUNT_STAR(a) AS n;",
            "out_share = FOREACH (GROUP a BY b) GENERATE group, 1.0 * COUNT_STAR(a) / total.n;")
        .outputsInAnyOrder("out_share")
        .sameAsStock();
  }

  @Test
  @Everywhere
  void aUsersAlgebraicFunctionIsComputedInPieces() {
    separately(
            "out = FOREACH (GROUP a BY s PARALLEL 2) GENERATE group, COUNT(a), SUM(a.d), "
                + SumOfSquares.class.getName()
                + "(a.id);")
        .splitSize(bytesPerSplit(3))
        .sameAsStock();
  }

  @Test
  @Everywhere
  void severalGroupsOfOneLoadReadItOnce() {
    Run run =
        together(
                "out_number = FOREACH (GROUP a BY i) GENERATE group, SUM(a.d);",
                "out_text = FOREACH (GROUP a BY s) GENERATE group, MAX(a.l);",
                "out_all = FOREACH (GROUP a ALL) GENERATE COUNT(a), MIN(a.t);",
                "out_distinct = DISTINCT (FOREACH a GENERATE b, u);")
            .inAnyOrder()
            .sameAsStock();
    assertEquals(ROWS, run.counter("ROWS_READ"));
  }

  @Test
  void groupsOfJoins() {
    String side = "r = LOAD '$in/r' USING PigStorage() AS (k:int, name:chararray);";
    separately(
            side,
            "j = JOIN a BY i, r BY k PARALLEL 2;",
            "out_same = FOREACH (GROUP j BY k PARALLEL 3) GENERATE group, COUNT(j), SUM(j.d);",
            side,
            "j = JOIN a BY i FULL OUTER, r BY k PARALLEL 3;",
            "out_padded = FOREACH (GROUP j BY k PARALLEL 3) GENERATE group, COUNT_STAR(j);",
            side,
            "j = JOIN a BY i LEFT OUTER, r BY k USING 'replicated';",
            "out_other = FOREACH (GROUP j BY (name, b) PARALLEL 2) GENERATE group, AVG(j.l);")
        .file("r", rows(300, i -> i % 150 - 3 + "\tname" + i % 7))
        .set("pigiron.broadcast", 0)
        .sameAsStock();
  }

  @Test
  void aJoinAndThenAGroupOnItsKeyShuffleOnce() {
    Run run =
        separately(
                "r = LOAD '$in/r' USING PigStorage() AS (k:int);",
                "j = JOIN a BY i, r BY k;",
                "out = FOREACH (GROUP j BY k) GENERATE group, COUNT(j), SUM(j.d);")
            .file("r", rows(300, Integer::toString))
            .set("pigiron.broadcast", 0)
            .sameAsStock();
    assertEquals(1, run.jobs().size());
  }

  /** Half of the rows have one key, and the others have nearly a key each. */
  @Test
  @Everywhere
  void moreKeysThanTheBudgetHolds() {
    String load = "x = LOAD '$in/x' USING PigStorage() AS (k:int, s:chararray, n:int);";
    separately(
            load,
            "out_sums = FOREACH (GROUP x BY k PARALLEL 2) GENERATE group, SUM(x.n), MAX(x.s);",
            load,
            "out_distinct = DISTINCT (FOREACH x GENERATE s, k) PARALLEL 2;",
            load,
            "out_nested = FOREACH (GROUP x BY k) { u = DISTINCT x.s; GENERATE group, COUNT(u); };")
        .file(
            "x",
            rows(20_000, i -> i % 2 * (i * 7919 % 15_013 - 5000) + "\ttext " + i % 7001 + "\t" + i))
        .set("pigiron.memory", "64k")
        .splitSize(200_000)
        .sameAsStock();
  }
}
