package pigiron.it.planner;

import static pigiron.it.joins.Tables.overTables;
import static pigiron.it.joins.Tables.rows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.Script;

/** Rows that Pig or an earlier stage made, on each side of a replicated and of a shuffled join. */
class RowsFromPigTest {
  /** The lines define {@code p}, which has a key {@code k}. */
  private static Script onEverySide(String... lines) {
    List<String> all = new ArrayList<>(Collections.singleton(Udfs.DEFINED));
    all.addAll(Arrays.asList(lines));
    all.add("outStreamed = JOIN p BY k LEFT, c BY k USING 'replicated';");
    all.add("outReplicated = JOIN c BY k LEFT, p BY k USING 'replicated';");
    all.add("outShuffled = JOIN p BY k FULL, c BY k PARALLEL 2;");
    return overTables(all.toArray(new String[0]))
        .joinedBy("outReplicated", "replicated")
        .joinedBy("outShuffled", "shuffle")
        .outputInKeyOrder("outShuffled", 0);
  }

  @Test
  void anotherLoader() {
    onEverySide("p = LOAD '$in/json' USING JsonLoader('k:int, t:(u:int, v:chararray), m:map[]');")
        .file(
            "json",
            rows(9, i -> "{\"k\":" + i + ",\"t\":{\"u\":1,\"v\":\"é\"},\"m\":{\"n\":\"o\"}}"))
        .leftToPig("LOAD p", "JsonLoader")
        .leftToPig("SPLIT p", "which Pig runs")
        .sameAsStock();
  }

  @Test
  @Everywhere
  void aGroup() {
    onEverySide(
            "p = FOREACH (GROUP a BY (k, s) PARALLEL 2) GENERATE FLATTEN(group) AS (k, s),"
                + " SUM(a.x), SIZE(BagToTuple(a.x));")
        .outputsInAnyOrder("outStreamed")
        .sameAsStock();
  }

  @Test
  void distinctAndANestedBlock() {
    onEverySide(
            "e = FOREACH a GENERATE k, x % 4 AS x;",
            "d = DISTINCT e;",
            "g = GROUP d BY k;",
            "p = FOREACH g { o = ORDER d BY x DESC; t = LIMIT o 2; GENERATE FLATTEN(t) AS (k, x);"
                + " };")
        .outputsInAnyOrder("outStreamed")
        .sameAsStock();
  }

  @Test
  @Everywhere
  void aUnionOfLikeInputs() {
    onEverySide(
            "more = LOAD '$in/b' USING PigStorage() AS (k:int, s:chararray, x:int);",
            "p = UNION a, more;")
        .outputsInAnyOrder("outStreamed", "outReplicated")
        .sameAsStock();
  }

  @Test
  void aUnionOfUnlikeInputs() {
    onEverySide(
            "counts = FOREACH (GROUP b BY k) GENERATE group AS k, COUNT(b) AS x;",
            "p = UNION ONSCHEMA a, b, counts;")
        .outputsInAnyOrder("outStreamed", "outReplicated")
        .sameAsStock();
  }

  @Test
  void aFunctionThatLiesAboutItsType() {
    onEverySide(
            "g = FOREACH (GROUP a BY x) GENERATE Liar(group) AS first, MAX(a.k) AS k, group AS x;",
            "q = JOIN g BY x, a BY x;",
            "p = FOREACH q GENERATE g::k AS k, first, Liar(a::x);")
        .outputsInAnyOrder("outStreamed")
        .sameAsStock();
  }

  @Test
  void aFlattenedBag() {
    onEverySide("p = FOREACH a GENERATE k, FLATTEN(TOKENIZE(CONCAT(s, ' and more'))) AS word;")
        .sameAsStock();
  }

  @Test
  void aRowWiderThanItsSchemaShiftsLaterColumnsAsOnStock() {
    overTables(
            Udfs.DEFINED,
            "p = FOREACH a GENERATE k, FLATTEN(TooWide(x, s));",
            "out = JOIN c BY k FULL, p BY k;")
        .inAnyOrder()
        .sameAsStock();
  }

  @Test
  void rowsOfAnyWidthFromPig() {
    onEverySide(
            "p = FOREACH a GENERATE k, FLATTEN(STRSPLIT(CONCAT(s, ' p'), 'p')) AS (head, tail), Width();")
        .leftToPig("FOREACH p", "whole row")
        .leftToPig("SPLIT p", "which Pig runs")
        .sameAsStock();
  }

  @Test
  void aLimit() {
    onEverySide(
            "words = LOAD '$in/json' USING JsonLoader('k:int, word:chararray');",
            "p = LIMIT words 25;")
        .file("json", rows(40, i -> "{\"k\":" + i % 9 + ",\"word\":\"w" + i + "\"}"))
        .leftToPig("LOAD words", "JsonLoader")
        .leftToPig("LIMIT", "which Pig runs")
        .leftToPig("SPLIT p", "which Pig runs")
        .sameAsStock();
  }

  @Test
  void columnsAndKeysOfNoSimpleType() {
    String schema =
        "(k:int, d:datetime, n:bigdecimal, i:biginteger, m:map[], g:{(v:int)}, t:(w, x))";
    onEverySide(
            "p = LOAD '$in/rich' USING PigStorage() AS " + schema + ";",
            "q = ORDER p BY k;",
            "outByDate = JOIN p BY d, q BY d PARALLEL 2;",
            "byNumbers = JOIN q BY (n, i), p BY (n, i);",
            "outUsed = FOREACH byNumbers GENERATE GetYear(q::d) AS year, p::n * q::n, p::m#'e',"
                + " SIZE(q::g) AS n, p::t.w;")
        .file(
            "rich",
            rows(
                    8,
                    i ->
                        String.format(
                            "%d\t201%d-01-02T03:04:05Z\t1.%2$d0\t9%2$d\t[e#f%1$d]\t{(1),(%1$d)}"
                                + "\t(a,b)",
                            i, i % 3))
                + "8\t\t\t\t\t\t\n")
        .outputsInAnyOrder("outByDate", "outUsed")
        .sameAsStock();
  }

  /**
   * The first aggregates are native, and the second stay with Pig, as their keys call a function.
   */
  @Everywhere
  @ParameterizedTest
  @ValueSource(strings = {"0", "Width()"})
  void reducersThatPigMergesKeepTheirLastRows(String term) {
    overTables(
            Udfs.DEFINED,
            "byK = FOREACH (GROUP a BY k + 0 * " + term + ") GENERATE group AS k, COUNT(a);",
            "byX = FOREACH (GROUP a BY x + 0 * " + term + ") GENERATE group AS k, COUNT(a);",
            "outK = JOIN byK BY k, b BY k USING 'replicated';",
            "outX = JOIN byX BY k LEFT, c BY k USING 'replicated';")
        .partlyNative()
        .joinedBy("outK", "replicated")
        .joinedBy("outX", "replicated")
        // On Pig 0.17 the reducers stay apart, and the summary lists the input of each.
        .ignoringInputCounts()
        .sameAsStock();
  }
}
