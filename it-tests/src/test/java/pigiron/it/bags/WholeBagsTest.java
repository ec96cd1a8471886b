package pigiron.it.bags;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.groups.Table.bytesPerSplit;
import static pigiron.it.groups.Table.separately;
import static pigiron.it.groups.Table.together;
import static pigiron.it.joins.Tables.overTables;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;

/** GROUP and COGROUP with their bags, nested blocks, FLATTEN, CROSS and CUBE, against stock Pig. */
@Everywhere
class WholeBagsTest {
  /** With little memory the larger bags go to files. */
  @ParameterizedTest
  @ValueSource(strings = {"64m", "64k"})
  void nestedBlocks(String memory) {
    together(
            "g = GROUP a BY b;",
            "out_sorted = FOREACH g { o = ORDER a BY s DESC, id; GENERATE group, o, o.(t, id), BagToString(o.i, '>'), COUNT(a); };",
            "out_steps = FOREACH g { f = FILTER a BY d > 0; d = DISTINCT f.(i, s); l = LIMIT d 7; e = FOREACH l GENERATE i + 1, UPPER(s) AS upper;"
                + " n = FILTER l BY i > 1; GENERATE group, d, e, SUM(n.i), AVG(l.i), MAX(l.s), FLATTEN(n); };",
            "out_flat = FOREACH g { few = FILTER a BY id < 20; o = ORDER few BY id; i = FOREACH o GENERATE id, FLATTEN(TOKENIZE(s)), FLATTEN(TOBAG(i, 7));"
                + " more = FILTER a BY id < 30; u = DISTINCT more.u; c = CROSS i, u; GENERATE i, c; };",
            "large = FILTER g BY COUNT_STAR(a) > 100;",
            "kept = FOREACH large GENERATE group AS k, a AS rows;",
            "all_ = FOREACH a GENERATE b, id;",
            "joined = JOIN kept BY k, all_ BY b;",
            "first = FILTER joined BY id < 9;",
            "out_later = FOREACH first { o = ORDER rows BY bd, t, id; l = LIMIT o 2; GENERATE id AS n, SUM(rows.u), MIN(rows.t), l.bi; };")
        .set("pigiron.memory", memory)
        .splitSize(bytesPerSplit(3))
        .inAnyOrder()
        .sameAsStock();
  }

  @Test
  void cogroupsKeepStocksPartsAndItsRuleForNulls() {
    String other = "x = LOAD '$in/a' USING PigStorage() AS (i:int, l:long, f, d, b, s:chararray);";
    separately(
            other + " x = FILTER x BY l > 0;",
            "out_simple = FOREACH (COGROUP a BY i, x BY i PARALLEL 3) GENERATE group, COUNT_STAR(a), SUM(x.l), IsEmpty(x), MAX(a.t);",
            "out_composite = FOREACH (COGROUP a BY (i, s), x BY (i, s) INNER PARALLEL 2) { o = DISTINCT x.l; GENERATE FLATTEN(group), COUNT(a), o; };",
            "y = FOREACH (GROUP a BY (s, b)) GENERATE group, COUNT(a) AS n;",
            "z = FOREACH x GENERATE TOTUPLE(s, (l > 9 ? true : false)) AS key, l;",
            "out_tuples = FOREACH (COGROUP y BY group, z BY key PARALLEL 2) { d = DISTINCT z.l; GENERATE group, y.n, COUNT_STAR(d); };",
            "out_three = FOREACH (COGROUP a BY s, x BY s, y BY group.s PARALLEL 2) { o = ORDER a BY id; GENERATE group, o.id, COUNT(x), SUM(y.n); };")
        .ignoringInputCounts()
        .sameAsStock();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "GROUP r BY t PARALLEL 3",
        "FOREACH (GROUP r BY t PARALLEL 3) GENERATE FLATTEN(group), COUNT(r.t), SIZE(group)",
        "FOREACH (GROUP r BY REGEX_EXTRACT_ALL(s, '(.)') PARALLEL 2) GENERATE group, r.t",
        "ORDER r BY t",
        "ORDER r BY t DESC"
      })
  void aNullTupleAsTheOnlyKeyBecomesATupleOfOneNull(String statement) {
    Script.script(
            "r = LOAD '$in/r' USING PigStorage() AS (s:chararray, t:(p:int, q:chararray));",
            "x = " + statement + ";",
            "STORE x INTO '$out' USING PigStorage();")
        .file("r", "a\t(1,a)\nbb\t\nc\t(2,)\nd\t(,b)\n")
        .ignoringInputCounts()
        .sameAsStock();
  }

  @ParameterizedTest
  @ValueSource(strings = {"COUNT(d), COUNT(e)", "SIZE(BagToTuple(d)), SIZE(BagToTuple(e))"})
  void aNestedDistinctTellsScalesAndZonesApartWhereStockDoes(String counts) {
    Script.script(
            "r = LOAD '$in/r' USING PigStorage() AS (k:int, n:bigdecimal, t:datetime);",
            "x = FOREACH (GROUP r BY k) { d = DISTINCT r.n; e = DISTINCT r.t; GENERATE "
                + counts
                + "; };",
            "STORE x INTO '$out' USING PigStorage();")
        .file(
            "r",
            "1\t1.0\t2020-01-01T01:00:00+01:00\n1\t1.00\t2020-01-01T00:00:00Z\n1\t1.00\t2020-01-01T00:00:00Z\n")
        .sameAsStock();
  }

  @ParameterizedTest
  @ValueSource(strings = {"r BY *", "(FOREACH r GENERATE STRSPLIT(\\$0, ' ') AS t) BY t"})
  void narrowerTuplesComeFirstEvenUnderDesc(String rows) {
    Script.script(
            "r = LOAD '$in/r' USING PigStorage();",
            "x = ORDER " + rows + " DESC;",
            "STORE x INTO '$out' USING PigStorage();")
        .file("r", "a z\tb\nb\nc x y\td\te\nd q\ta\na\n")
        .ignoringInputCounts()
        .sameAsStock();
  }

  @Test
  void cogroupsAsJoins() {
    overTables(
            "g = COGROUP a BY k, b BY k;",
            "out_inner = FOREACH g GENERATE FLATTEN(a), FLATTEN(b);",
            "out_anti = FOREACH (FILTER g BY IsEmpty(b)) GENERATE FLATTEN(a);",
            "out_outer = FOREACH g GENERATE group, FLATTEN(a.x), FLATTEN((IsEmpty(b) ? {('none', 0.5)} : b.(s, y)));",
            "out_null = FOREACH g GENERATE FLATTEN((IsEmpty(a) ? null : a)), COUNT(b);")
        .inAnyOrder()
        .sameAsStock();
  }

  @Test
  void aCogroupThatIsOnlyFlattenedIsAJoin() {
    Run run =
        overTables(
                "j = FOREACH (COGROUP a BY k, c BY (int) k) GENERATE FLATTEN(a.(x, s)), group, FLATTEN(c);",
                "out_sums = FOREACH (GROUP j BY z PARALLEL 1) GENERATE group, SUM(j.x), MAX(j.s), MIN(j.\\$2);",
                "d = LOAD '$in/a' USING PigStorage() AS (k:int, s:chararray);",
                "out_rows = FOREACH (COGROUP d BY (k, s), b BY (k, s) PARALLEL 2) GENERATE group, FLATTEN(d), FLATTEN(b.y);")
            .outputInKeyOrder("out_rows", 0)
            .sameAsStock();
    assertTrue(
        run.decisions().stream().anyMatch(line -> line.endsWith("native (replicated)")), run::log);
  }

  /** Half of the tested rows have one key, which under the small budget no spill can divide. */
  @ParameterizedTest
  @CsvSource({"64m, 64m, replicated", "64m, 0, shuffle", "64k, 0, shuffle"})
  void aCogroupThatOnlyTestsABagIsASemiJoinOrAnAntiJoin(String memory, String limit, String how) {
    StringBuilder rows = new StringBuilder();
    StringBuilder tested = new StringBuilder("\tx\n");
    for (int row = 0; row < 300; row++) {
      rows.append(row % 11 == 0 ? "" : row % 100 + "").append("\tx\t" + row + "\n");
    }
    for (int row = 0; row < 40_000; row++) {
      tested.append(row % 2 == 0 ? 7 : row % 30).append(row % 5 == 0 ? "\t\n" : "\tx\n");
    }
    for (String kept :
        new String[] {
          "FILTER (COGROUP a BY k, b BY k) BY IsEmpty(b)",
          "FILTER (COGROUP b BY (k, s), a BY (k, s)) BY IsEmpty(b) AND NOT IsEmpty(a)",
          "FILTER (COGROUP b BY k, a BY k) BY NOT IsEmpty(b)",
          "COGROUP a BY (k, s), b BY (k, s) INNER"
        }) {
      Run run =
          Script.script(
                  "a = LOAD '$in/a' USING PigStorage() AS (k:int, s:chararray, id:int);",
                  "b = LOAD '$in/b' USING PigStorage() AS (k:int, s:chararray);",
                  "r = FOREACH (" + kept + ") GENERATE group, FLATTEN(a);",
                  "sorted = ORDER r BY id;",
                  "STORE sorted INTO '$out' USING PigStorage();")
              .file("a", rows.toString())
              .file("b", tested.toString())
              .set("pigiron.memory", memory)
              .set("pigiron.broadcast", limit)
              .ignoringInputCounts()
              .sameAsStock();
      assertTrue(
          run.decisions().stream().anyMatch(line -> line.endsWith("native (" + how + ")")),
          run::log);
    }
  }

  /** Where the width of a tuple is not its schema's, later columns shift. */
  @Test
  void flattenSpreadsWhateverThereIs() {
    overTables(
            "r = LOAD '$in/r' USING PigStorage() AS (id:int, text:chararray, t:(x:int, y), g:{(p:int, q)}, m:map[], any);",
            "split_ = FOREACH r GENERATE id, FLATTEN(STRSPLIT(text, ' ')) AS (one:chararray, two:chararray), id * 2 AS last;",
            "out_split = FOREACH split_ GENERATE *;",
            "ragged = FOREACH r GENERATE id, FLATTEN(STRSPLIT(text, ' ')) AS (one, two), text;",
            "out_ragged = FILTER ragged BY id > 0;",
            "out_sorted = ORDER ragged BY id DESC PARALLEL 1;",
            "out_distinct = DISTINCT ragged PARALLEL 1;",
            "out_joined = JOIN c BY k LEFT, ragged BY id USING 'replicated';",
            "out_grouped = FOREACH (GROUP ragged BY one PARALLEL 1) { o = ORDER ragged BY id; GENERATE group, o; };",
            "out_several = FOREACH r GENERATE FLATTEN(g), id, FLATTEN(TOKENIZE(text)), FLATTEN(t), FLATTEN(m), FLATTEN(any);",
            "out_groups = FOREACH r GENERATE FLATTEN(REGEX_EXTRACT_ALL(text, '(\\\\w) (.*)')) AS (head, tail), id;",
            "out_union = UNION ragged, c;")
        .file(
            "r",
            "1\ta b\t(1,u)\t{(1,v),(2,w)}\t[k#1,j#2]\tx\n2\tc\t\t{(3,)}\t[k#]\t\n4\ta e f\t(2,)\t\t[k#3]\ty\n"
                + "6\t\t(3,z)\t{(4,x)}\t\t(1,2)\n8\tg h\t(4,z)\t{}\t[]\tz\n")
        .outputsInAnyOrder("out_union")
        .ignoringInputCounts()
        .sameAsStock();
  }

  @Test
  void crossCubeAndRollup() {
    overTables(
            "total = FOREACH (GROUP b ALL) GENERATE SUM(b.y) AS sum;",
            "out_share = FOREACH (CROSS total, b) GENERATE k, y / sum;",
            "out_three = CROSS a, c, total PARALLEL 3;",
            "d = FOREACH b GENERATE s, (chararray) k AS k, y;",
            "out_cube = FOREACH (CUBE d BY CUBE(s, k)) GENERATE FLATTEN(group), SUM(cube.y);",
            "out_rollup = FOREACH (CUBE d BY ROLLUP(k, s)) GENERATE group, COUNT_STAR(cube);")
        .inAnyOrder()
        .ignoringInputCounts()
        .sameAsStock();
  }
}
