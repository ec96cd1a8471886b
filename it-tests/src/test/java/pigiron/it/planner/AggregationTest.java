package pigiron.it.planner;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static pigiron.it.joins.Tables.rows;

import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.OnCluster;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;

/** Rows that go to the combiner of Pig's GROUP in bundles. */
class AggregationTest {
  private static final int ROWS = 9000;
  private static final String SCHEMA =
      " AS (k:int, s:chararray, u, i:int, l:long, f:float, d:double, b:boolean)";

  /** Each line may use {@code a}, and is stored under its number. */
  private static Script storing(String schema, String... lines) {
    StringBuilder text = new StringBuilder(Udfs.DEFINED);
    text.append("a = LOAD '$in/a' USING PigStorage()" + schema + ";");
    for (int i = 0; i < lines.length; i++) {
      text.append(lines[i].replace("out =", "out" + i + " ="));
      text.append(String.format("STORE out%d INTO '$out/%1$d' USING PigStorage();", i));
    }
    Random random = new Random(1);
    return Script.script(text.toString())
        .file("a", rows(ROWS, row -> row(row, random)))
        .allowingFewerWarnings()
        .leftToPig("STORE", "come from Pig");
  }

  /** Half of the rows have the key 0, and those with the key 7 have only nulls. */
  private static String row(int row, Random random) {
    int key = row % 2 * random.nextInt(900);
    return Stream.of(
            key,
            "é" + random.nextInt(3),
            random.nextInt(20) == 0 ? "1e0" : "0" + random.nextInt(5),
            random.nextInt(),
            random.nextLong(),
            random.nextFloat(),
            random.nextInt(3000) == 0 ? Double.NaN : random.nextGaussian(),
            random.nextBoolean())
        .map(value -> random.nextInt(9) == 0 || (key == 7 && !value.equals(7)) ? "" : "" + value)
        .collect(Collectors.joining("\t"));
  }

  @Test
  @Everywhere
  @OnCluster
  void everyExactAggregateGivesStocksBytes() {
    Run run =
        storing(
                SCHEMA,
                "out = FOREACH (GROUP a BY k PARALLEL 2) GENERATE group, COUNT(a), COUNT_STAR(a),"
                    + " COUNT(a.s), SUM(a.i), SUM(a.l), AVG(a.i), AVG(a.l), MIN(a.i), MAX(a.l),"
                    + " MIN(a.f), MAX(a.d), MIN(a.s), MAX(a.s), MIN(a.u), MAX(a.u);")
            .sameAsStock();
    assertEquals(ROWS, run.counter("ROWS_BUNDLED"));
  }

  @Test
  void keysAndExpressionsOfEveryShapeAtAnyBudget() {
    Run run =
        storing(
                SCHEMA,
                "out = FOREACH (GROUP a ALL) GENERATE group, COUNT(a) + 1, -SUM(a.i) / COUNT(a.i);",
                "out = FOREACH (GROUP a BY (s, u, b)) GENERATE FLATTEN(group), group.u, MAX(a.i);",
                "out = FOREACH (GROUP a BY k % 7) GENERATE Twice(group),"
                    + " (COUNT(a) > 600 ? MAX(a.l) : 0L), ROUND(AVG(a.i)) AS mean;",
                "out = FOREACH (GROUP a BY l) GENERATE COUNT_STAR(a), group;",
                "n = FILTER a BY k < 0; out = FOREACH (GROUP n ALL) GENERATE COUNT(n);")
            .set("pigiron.memory", "64k")
            .splitSize(200_000)
            .sameAsStock();
    assertEquals(4 * ROWS, run.counter("ROWS_BUNDLED"));
  }

  @Test
  void rowsWithoutASchema() {
    Run run =
        storing("", "out = FOREACH (GROUP a BY $2) GENERATE group, COUNT(a), MAX(a.$3), MIN(a.$9);")
            .sameAsStock();
    assertEquals(ROWS, run.counter("ROWS_BUNDLED"));
  }

  @Test
  void fractionsAreBundledAfterAJoinThatPromisesNoOrder() {
    Run run =
        storing(
                SCHEMA,
                "e = FOREACH a GENERATE k, u, i % 64 / 4.0 AS d, i % 8 / 2.0f AS f;"
                    + " c = LOAD '$in/c' USING PigStorage() AS (k:int); j = JOIN e BY k, c BY k;"
                    + " out = FOREACH (GROUP j BY c::k) GENERATE group, SUM(j.d), AVG(j.d),"
                    + " SUM(j.f), AVG(j.f), SUM(j.u), AVG(j.u);")
            .file("c", rows(50, Integer::toString))
            .sameAsStock();
    assertEquals(run.counter("ROWS_JOINED"), run.counter("ROWS_BUNDLED"));
  }

  @Test
  void whatDependsOnOrderOrOnTheBagGetsEveryRow() {
    Run run =
        storing(
                SCHEMA,
                "out = FOREACH (GROUP a BY s) GENERATE group, COUNT(a), SUM(a.f);",
                "out = FOREACH (GROUP a BY d) GENERATE group, COUNT(a);",
                "out = FOREACH (GROUP a BY s) GENERATE COUNT(a), SIZE(a);",
                "out = FOREACH (GROUP a BY s) { p = FILTER a BY i > 0; GENERATE COUNT(p); };")
            .sameAsStock();
    assertEquals(0, run.counter("ROWS_BUNDLED"));
  }
}
