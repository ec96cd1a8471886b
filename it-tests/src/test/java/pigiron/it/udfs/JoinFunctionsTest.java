package pigiron.it.udfs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.harness.Script.script;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.OnCluster;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;

/** ReplicatedJoin and MergeJoin, against stock's plain JOIN. */
class JoinFunctionsTest {
  private static final String LEFT = "1\ta\n2\tb\n2\tc\n\td\n9\te\n0\tf\n4\tg\n1\tz\n";
  private static final String RIGHT =
      "\tn\t0\t\n1\ta\t1.5\t[k#v]\n2\tb\t2\t[]\n2\tx\t\t\n3\tc\t7\t\n4\tg\t8\t[k#w]\n";

  /** Joins written both ways, each stored under its number. */
  private static final class Both {
    private final List<String> ours = new ArrayList<>();
    private final List<String> stocks = new ArrayList<>();
    private final String function;

    Both(String function) {
      this.function = function;
    }

    Both join(String left, String right, String key, String kind) {
      String load = "a# = LOAD '$in/left' AS (" + left + ");";
      String store = "STORE c# INTO '$out/#';";
      String define =
          String.format(
              "DEFINE j# pigiron.%s('$in/right', '%s', '%s', '%s');", function, right, key, kind);
      String call = "c# = FOREACH a# GENERATE *, FLATTEN(j#(" + key + "));";
      String join =
          String.format(
              "b# = LOAD '$in/right' AS (%s); c# = JOIN a# BY (%s) %s, b# BY (%s);",
              right, key, kind.equals("left") ? "LEFT" : "", key);
      String number = Integer.toString(ours.size());
      ours.add((define + load + call + store).replace("#", number));
      stocks.add((load + join + store).replace("#", number));
      return this;
    }

    Script script() {
      return Script.script(String.join("\n", ours))
          .stockScript(String.join("\n", stocks))
          .partlyNative();
    }

    /** The schemas differ in their prefixes. */
    void check(Script script) {
      Run stock = script.runStock();
      Run run = script.succeeds();
      long rows = 0;
      for (int i = 0; i < ours.size(); i++) {
        List<String> expected = sorted(stock.rows(Integer.toString(i)));
        assertTrue(expected.size() > 0, stocks.get(i));
        assertEquals(expected, sorted(run.rows(Integer.toString(i))), ours.get(i));
        rows += expected.size();
      }
      assertEquals(rows, run.counter("ROWS_JOINED"));
    }
  }

  private static List<String> sorted(List<String> rows) {
    return rows.stream().sorted().collect(Collectors.toList());
  }

  private static String lines(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
  }

  @Everywhere
  @ParameterizedTest
  @ValueSource(strings = {"ReplicatedJoin", "MergeJoin"})
  void givesTheRowsOfAJoin(String function) {
    String typed = "k:int, s:chararray, x:double, m:map[]";
    Both both =
        new Both(function)
            .join("k:int, s:chararray", typed, "k", "inner")
            .join("k:long, s:chararray", typed, "k", "left")
            .join("k:float, s", typed, "k,s", "left")
            .join("k:int, s", "k, s", "k", "inner")
            .join("k, s", "k, s", "k,s", "inner");
    both.check(both.script().file("left", LEFT).file("right", RIGHT));
  }

  @Test
  @OnCluster
  void bothWorkInOneRow() {
    String arguments = "('$in/right', 'k:int, s:chararray', 'k', 'left');";
    script(
            "DEFINE cached pigiron.ReplicatedJoin" + arguments,
            "DEFINE searched pigiron.MergeJoin" + arguments,
            "a = LOAD '$in/left' AS (k:int);",
            "b = FOREACH a GENERATE k, FLATTEN(cached(k).s) AS own, FLATTEN(searched(k + 1).s);",
            "STORE b INTO '$out';")
        .file("left", "1\n3\n4\n")
        .file("right", RIGHT)
        .partlyNative()
        .stores("1\ta\tb", "1\ta\tx", "3\tc\tg", "4\tg\t");
  }

  @Test
  void searchesForKeysInAnyOrderWithThePlannerOff() {
    Random random = new Random(1);
    String padding = String.format("%100s", "");
    // One key's run spans batches and files, and the files' names are not in the keys' order.
    IntFunction<String> row = i -> (i > 18_000 && i < 24_000 ? 9_000 : i / 2) + "\t" + i + padding;
    String left =
        lines(600, i -> i + "\tnear")
            + lines(4, i -> i * 9_000 + "\tfar")
            + lines(150, i -> random.nextInt(31_000) - 500 + "\tanywhere");
    Both both = new Both("MergeJoin").join("k:int, s", "k:int, v:chararray", "k", "left");
    both.check(
        both.script()
            .set("pigiron.enabled", false)
            .withoutPlanner()
            .set("pig.splitCombination", false)
            .file("left/a", left)
            .file("left/b", lines(50, i -> 20_000 + i + "\tlater"))
            .file("right/b", lines(20_000, row))
            .file("right/a", lines(40_000, i -> row.apply(20_000 + i))));
  }

  @Everywhere
  @Test
  void hasASchemaACasterAndTheStoragesOptions() {
    script(
            "cd $in",
            "DEFINE pay pigiron.ReplicatedJoin('pay', 'id:int, amount', 'id', 'inner', '::',"
                + " '-record=;');",
            "emp = LOAD 'emp' USING PigStorage();",
            "paid = FOREACH emp GENERATE $1, FLATTEN(pay($0)), COUNT(pay((long) $0 + 1)) AS next;",
            "raised = FOREACH paid GENERATE $0, joined::id, amount + 1, next;",
            "STORE raised INTO '$out' USING PigStorage();",
            "cd " + System.getProperty("user.dir"))
        .file("emp", "1\tann\n2\tbo\n3\tcy\n")
        .file("pay", "1::10;2::20;")
        .partlyNative()
        .stores("ann\t1\t11\t1", "bo\t2\t21\t0");
  }

  @Everywhere
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void limitCountsOnlyMatches(boolean isPlanned) {
    script(
            "DEFINE j pigiron.ReplicatedJoin('$in/right', 'k:int', 'k');",
            "a = LOAD '$in/left' AS (k:int);",
            "b = FOREACH a GENERATE FLATTEN(j(k));",
            "c = LIMIT b 3;",
            "STORE c INTO '$out';")
        .set("pigiron.enabled", isPlanned)
        .file("left", lines(100, Integer::toString))
        .file("right", lines(10, i -> "" + (i * 10 + 5)))
        .withoutPlanner()
        .partlyNative()
        .stores("5", "15", "25");
  }

  private static Script calling(String function, String left) {
    return script(
            "DEFINE j pigiron." + function + ";",
            "a = LOAD '$in/left' AS (k:int);",
            "b = FOREACH a GENERATE FLATTEN(j(k));",
            "STORE b INTO '$out';")
        .file("left", left);
  }

  @Everywhere
  @ParameterizedTest
  @ValueSource(strings = {"1\n", ""})
  void disorderThatNoCallReachesFailsTheJob(String left) {
    calling("MergeJoin('$in/right', 'k:int', 'k')", left)
        .file("right", lines(300_000, i -> "" + (i == 250_000 ? 7 : i)))
        .failsWith("is not sorted: key 7 at offset 1638890 of", "after key 249999");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ReplicatedJoin", "MergeJoin"})
  void whatDoesNotFitNamesTheRemedies(String function) {
    calling(function + "('$in/right', 'k:int, v:int', 'k')", "1\n")
        .file("right", lines(300_000, i -> "1\t" + i))
        .set("pigiron.memory", "1m")
        .failsWith("does not fit in pigiron.memory", "use JOIN");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "'$in/left', 'k:int'|give it ('file', 'schema'",
        "'$in/left', 'k:in t', 'k'|is no schema",
        "'$in/left', 'k:int', 'id'|the key 'id' is not in",
        "'$in/left', 'k:int', 'k', 'full'|use 'inner' or 'left'",
        "'$in/left', 'k:int', 'k', 'left', ',', '-tagFile'|cannot tag rows",
        "'$in/left', 'k:int, l:int', 'k,l'|one argument for each column",
        "'$in/left', 'k:chararray', 'k'|Cast the argument",
        "'$in/left', 'k:datetime', 'k'|Use JOIN for",
        "'$in/absent', 'k:int', 'k'|put EXEC after",
      })
  void badArgumentsFailBeforeAnyJob(String arguments, String message) {
    Run run = calling("ReplicatedJoin(" + arguments + ")", "1\n").failsWith(message);
    assertEquals(0, run.jobs().size());
  }
}
