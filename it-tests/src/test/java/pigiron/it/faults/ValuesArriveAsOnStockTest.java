package pigiron.it.faults;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.faults.UserCode.define;
import static pigiron.it.harness.Script.script;
import static pigiron.it.joins.Tables.rows;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pigiron.it.faults.UserCode.MapLoader;
import pigiron.it.faults.UserCode.OrderedMap;
import pigiron.it.faults.UserCode.ParseJson;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;

/**
 * Stock changes some values when it serialises them, and only then. They must change in the same
 * places whichever strategy we choose.
 */
class ValuesArriveAsOnStockTest {
  /**
   * Two days later New York's offset has changed, which only a value with the zone's name knows.
   */
  private static final String ZONED = "ToDate(day, 'yyyy-MM-dd', 'America/New_York')";

  private static final String LATER = "AddDuration(#, 'P2D')";

  /**
   * Makes a value on both sides of each kind of join, and stores what {@code use} makes of it
   * afterwards. The plain join comes twice: once stored, and once under a DISTINCT, where we are
   * free to replicate a side.
   */
  private static Script throughEachJoin(String value, String use) {
    List<String> lines = new ArrayList<>();
    lines.add(define(OrderedMap.class));
    for (String name : new String[] {"plain", "unseen", "replicated", "skewed", "merge"}) {
      for (String side : new String[] {"l", "r"}) {
        lines.add(
            side + " = LOAD '$in/" + side + "' USING PigStorage() AS (k:int, day:chararray);");
        lines.add(side + " = FOREACH " + side + " GENERATE k, " + value + " AS v;");
      }
      boolean isPlain = name.equals("plain") || name.equals("unseen");
      lines.add(name + "_j = JOIN l BY k, r BY k" + (isPlain ? ";" : " USING '" + name + "';"));
      lines.add(
          String.format(
              "used = FOREACH %s_j GENERATE l::k, %s AS left_value, %s AS right_value;",
              name, use.replace("#", "l::v"), use.replace("#", "r::v")));
      if (name.equals("unseen")) {
        lines.add("used = DISTINCT used;");
      }
      lines.add("STORE used INTO '$out/" + name + "' USING PigStorage();");
    }
    return script(lines.toArray(new String[0]))
        .file("l", "1\t2024-03-09\n2\t2024-11-02\n2\t2024-06-01\n")
        .file("r", "1\t2024-11-02\n2\t2024-03-09\n")
        .inAnyOrder()
        .partlyNative();
  }

  @Everywhere
  @ParameterizedTest(name = "pigiron.broadcast={0}")
  @ValueSource(strings = {"64m", "0"})
  void aDatetimeLosesItsZonesNameWhereStocksJoinLosesIt(String broadcast) {
    Run run =
        throughEachJoin(ZONED, "ToString(" + LATER + ")")
            .set("pigiron.broadcast", broadcast)
            .sameAsStock();
    assertTrue(
        run.rows("plain").stream().anyMatch(row -> row.contains("03-11T00:00:00.000-05:00")));
  }

  @Test
  @Everywhere
  void aDatetimeLosesItsZonesNameInOtherShufflesToo() {
    script(
            "days = LOAD '$in/days' USING PigStorage() AS (k:int, day:chararray);",
            "a = FOREACH days GENERATE k, " + ZONED + " AS t;",
            "grouped = FOREACH (GROUP a BY k) GENERATE "
                + LATER.replace("#", "MAX(a.t)")
                + " AS later;",
            // A lone key keeps its zone, unless MapReduce merges its shuffle with another.
            "again = LOAD '$in/days' USING PigStorage() AS (k:int, day:chararray);",
            "b = FOREACH again GENERATE " + ZONED + " AS t;",
            "keyed = FOREACH (GROUP b BY t) GENERATE " + LATER.replace("#", "group") + " AS later;",
            "unique = FOREACH (DISTINCT a) GENERATE " + LATER.replace("#", "t") + " AS later;",
            "sorted = FOREACH (ORDER a BY k) GENERATE " + LATER.replace("#", "t") + " AS later;",
            "STORE grouped INTO '$out/grouped' USING PigStorage();",
            "STORE keyed INTO '$out/keyed' USING PigStorage();",
            "STORE unique INTO '$out/unique' USING PigStorage();",
            "STORE sorted INTO '$out/sorted' USING PigStorage();")
        .file("days", "1\t2024-03-09\n2\t2024-11-02\n")
        .partlyNative()
        .sameAsStock();
  }

  @ParameterizedTest(name = "pigiron.broadcast={0}")
  @ValueSource(strings = {"64m", "0"})
  void aFunctionsMapHasItsKeysInStocksOrderAfterAJoin(String broadcast) {
    throughEachJoin("OrderedMap(day)", "SPRINTF('%s', #)")
        .set("pigiron.broadcast", broadcast)
        .sameAsStock();
  }

  @Test
  void aLoadersMapHasItsKeysInStocksOrderAfterAJoin() {
    script(
            define(MapLoader.class),
            "l = LOAD '$in/r' USING MapLoader() AS (k:int, m:map[]);",
            "r = LOAD '$in/r' USING PigStorage() AS (k:int);",
            "j = JOIN l BY k, r BY k;",
            "STORE j INTO '$out' USING PigStorage();")
        .file("r", "1\n")
        .inAnyOrder()
        .partlyNative()
        .sameAsStock();
  }

  @Test
  void aMapThatStockNeverSerialisesMayHoldAnyClass() {
    script(
            define(ParseJson.class),
            "events = LOAD '$in/events' USING PigStorage() AS (id:int);",
            "parsed = FOREACH events GENERATE ParseJson(id) AS m;",
            "l = FOREACH parsed GENERATE (chararray)m#'user' AS user;",
            "r = LOAD '$in/users' USING PigStorage() AS (user:chararray, town:chararray);",
            "j = JOIN l BY user, r BY user;",
            "STORE j INTO '$out' USING PigStorage();")
        .file("events", "1\n2\n3\n")
        .file("users", "u1\tOslo\nu3\tLima\n")
        .inAnyOrder()
        .sameAsStock();
  }

  /** The bytes 1, 2, 3 and 19 start a record in the temporary files of Pig 0.17. */
  @Test
  @Everywhere
  void valuesThatSpellPigsRecordMarkerSurviveItsTemporaryFiles() {
    int[] cycle = {0, 1, 2, 3, 19};
    script(
            "a = LOAD '$in/a' USING PigStorage() AS (k:int, code:int);",
            "b = LOAD '$in/b' USING PigStorage() AS (k:int);",
            "c = LOAD '$in/c' USING PigStorage() AS (k:int);",
            "ab = JOIN a BY k, b BY k;",
            "abc = FOREACH (JOIN ab BY a::k, c BY k) GENERATE c::k + code;",
            "STORE abc INTO '$out' USING PigStorage();")
        .file("a", rows(6000, i -> i + "\t" + cycle[i % cycle.length]))
        .file("b", rows(6000, Integer::toString))
        .file("c", rows(6000, Integer::toString))
        .set("pigiron.broadcast", 0)
        .splitSize(10_000)
        .inAnyOrder()
        .sameAsStock();
  }
}
