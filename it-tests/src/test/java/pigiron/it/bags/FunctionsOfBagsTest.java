package pigiron.it.bags;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static pigiron.it.groups.Table.together;
import static pigiron.it.harness.Script.script;
import static pigiron.it.joins.Tables.rows;

import java.io.IOException;
import java.util.stream.IntStream;
import org.apache.pig.Accumulator;
import org.apache.pig.EvalFunc;
import org.apache.pig.data.BagFactory;
import org.apache.pig.data.DataBag;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.Run;

/** Users' functions of bags leave the GROUP native. */
public class FunctionsOfBagsTest {
  private static String define(Class<?> function) {
    return "DEFINE "
        + function.getSimpleName()
        + " "
        + function.getName().replace("$", "\\$")
        + ";";
  }

  /** Gives the size of each piece that it is shown, and cannot take a whole bag. */
  public static class Pieces extends EvalFunc<String> implements Accumulator<String> {
    private final StringBuilder sizes = new StringBuilder();

    @Override
    public String exec(Tuple input) {
      throw new UnsupportedOperationException("a whole bag");
    }

    @Override
    public void accumulate(Tuple input) throws IOException {
      sizes.append(((DataBag) input.get(0)).size()).append(input.get(1));
    }

    @Override
    public String getValue() {
      return sizes.toString();
    }

    @Override
    public void cleanup() {
      sizes.setLength(0);
    }
  }

  /** Gives each row of a bag with its place and some padding. */
  public static class Numbered extends EvalFunc<DataBag> {
    @Override
    public DataBag exec(Tuple input) throws IOException {
      DataBag numbered = BagFactory.getInstance().newDefaultBag();
      for (Tuple row : (DataBag) input.get(0)) {
        Tuple more = TupleFactory.getInstance().newTuple(row.getAll());
        more.append(numbered.size());
        more.append(String.format("%0200d", 0));
        numbered.add(more);
      }
      return numbered;
    }
  }

  /** The function's own bag has more than 4 MB, so the JVM too puts it in files. */
  @Test
  @Everywhere
  void aBagLargerThanMemoryReachesAFunctionAFlattenAndAStore() {
    Run run =
        script(
                define(Pieces.class) + define(Numbered.class),
                "a = LOAD '$in/a' USING PigStorage() AS (k:int, v:long, w:double);",
                "pieces = FOREACH (GROUP a BY k PARALLEL 1) GENERATE group, Pieces(a.v, ';'), COUNT(a);",
                "STORE pieces INTO '$out/pieces' USING PigStorage();",
                "b = LOAD '$in/a' USING PigStorage() AS (k:int, v:long, w:double);",
                "bags = FOREACH (GROUP b BY k) { o = ORDER b BY v DESC; d = DISTINCT b.w; GENERATE group, d, Numbered(o.v) AS n; };",
                "moved = ORDER bags BY group PARALLEL 1;",
                "STORE moved INTO '$out/bags' USING PigStorage();",
                "flat = FOREACH moved GENERATE group, FLATTEN(n);",
                "STORE flat INTO '$out/flat' USING PigStorage();")
            .file(
                "a",
                rows(
                    25_000,
                    row -> (row % 1000 == 0 ? row : 1) + "\t" + row + "\t" + row % 9000 / 2e3))
            .set("pigiron.memory", "256k")
            .splitSize(150_000)
            .ignoringInputCounts()
            .sameAsStock();
    assertEquals("1\t20000;4975;\t24975", run.rows("pieces").get(1));
    assertTrue(run.counter("SPILLED_BYTES") > 0);
  }

  @Test
  @Everywhere
  void dataFu() {
    together(
            "DEFINE Sessionize datafu.pig.sessions.Sessionize('720h');",
            "DEFINE Quantile datafu.pig.stats.Quantile('0.0', '0.5', '1.0');",
            "DEFINE Enumerate datafu.pig.bags.Enumerate('1');",
            "DEFINE CountEach datafu.pig.bags.CountEach();",
            "visits = FOREACH (FILTER a BY t IS NOT NULL AND d IS NOT NULL) GENERATE ToMilliSeconds(t) AS time, i, d, id;",
            "sessions = FOREACH (GROUP visits BY i) { o = ORDER visits BY time, id; GENERATE FLATTEN(Sessionize(o)); };",
            "out_sessions = FOREACH (GROUP sessions BY session_id) GENERATE MIN(sessions.id), COUNT(sessions), SUM(sessions.d);",
            "out_quantiles = FOREACH (GROUP visits BY i) { o = ORDER visits BY d; GENERATE group, FLATTEN(Quantile(o.d)) AS (least, median, most); };",
            "out_places = FOREACH (GROUP visits BY time) { o = ORDER visits BY id DESC; GENERATE FLATTEN(Enumerate(o.id)) AS (id, place); };",
            "out_bags = FOREACH (GROUP visits BY time) { o = ORDER visits BY id; GENERATE FLATTEN(CountEach(o.i)) AS (i, times),"
                + " datafu.pig.bags.FirstTupleFromBag(o, null), SIZE(datafu.pig.bags.BagConcat(o, o)); };")
        .inAnyOrder()
        .sameAsStock();
  }

  @Test
  @Everywhere
  void jython() {
    assumeTrue(
        getClass().getResource("/org/python/core/Py.class") != null,
        "Only Pig 0.17 comes with Jython here");
    together(
            "REGISTER '$in/f.py' USING jython AS f;",
            "spans = FOREACH (GROUP a BY s) GENERATE group, FLATTEN(f.span(a.id));",
            "out = FOREACH (GROUP spans BY (most - least) / 100) GENERATE group, SUM(spans.least);")
        .file(
            "f.py",
            "@outputSchema('t:(least:int, most:int)')\ndef span(bag):\n  return (min(bag)[0], max(bag)[0])\n")
        .sameAsStock();
  }

  /** These are computed once for each bag of the join's table, and once for the padding. */
  @ParameterizedTest
  @ValueSource(strings = {"replicated", "hash"})
  void functionsOfALargeValueFromAJoin(String strategy) {
    StringBuilder large = new StringBuilder();
    StringBuilder rows = new StringBuilder();
    for (int key = 0; key < 20; key++) {
      int size = key * 40;
      large.append(key + "\t{");
      large.append(
          IntStream.range(0, size).mapToObj(n -> "(" + n * size + ")").collect(joining(",")));
      large.append("}\n");
    }
    for (int row = 0; row < 9000; row++) {
      rows.append(row * 7 % 23 + "\t" + row + "\n");
    }
    script(
            "a = LOAD '$in/a' USING PigStorage() AS (k:int, id:int);",
            "s = LOAD '$in/s' USING PigStorage() AS (k:int, g:{(n:int)});",
            "j = JOIN a BY k LEFT, s BY k USING '" + strategy + "';",
            "r = FOREACH j { o = ORDER g BY n DESC; l = LIMIT o 2; GENERATE id, SIZE(g), COUNT(g), SUM(g.n), l, BagToString(l); };",
            "STORE r INTO '$out' USING PigStorage();")
        .file("a", rows.toString())
        .file("s", large.toString())
        .inAnyOrder()
        .sameAsStock();
  }
}
