package pigiron.it.expressions;

import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.pig.PigWarning;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;

/** Expressions over the columns of {@link Rows}, all evaluated by one script. */
final class Expressions {
  /** Values may hold line ends, so a last column marks the end of a row. */
  private static final String ROW_END = "\\|end\n";

  private final List<String> expressions = new ArrayList<>();
  private String columns = Rows.UNMARKED;
  private String settings = "";

  Expressions add(String... more) {
    for (String expression : more) {
      expressions.add("(" + expression + ") AS x" + expressions.size());
    }
    return this;
  }

  /** Pig takes a condition only where one is expected. */
  Expressions addConditions(String... more) {
    for (String condition : more) {
      add(condition + " ? 1 : 0");
    }
    return this;
  }

  /** Adds each with its size too, since a null is stored like an empty text. */
  Expressions addTexts(String... more) {
    for (String expression : more) {
      add(expression, "SIZE(" + expression + ")");
    }
    return this;
  }

  /** Adds the template once for each of the space-separated words, put in place of its #. */
  Expressions addEach(String words, String template) {
    for (String word : words.split(" ", -1)) {
      add(template.replace("#", word));
    }
    return this;
  }

  /** Expects stock's values on awkward rows, and on plain ones without any help from the JVM. */
  void areNativeAndExact() {
    areExact();
    assertEquals(0, compare(Rows.plain(200)).counter("JVM_VALUES"), "Values left to the JVM");
  }

  /** Expects stock's values and warnings on awkward rows. */
  void areExact() {
    compare(Rows.awkward(3000));
  }

  /** Expects stock's values on these rows, without any help from the JVM. */
  void areNativeOn(List<String> rows) {
    // Unmarking a null would need the JVM.
    columns = "*";
    assertEquals(0, compare(rows).counter("JVM_VALUES"), "Values left to the JVM");
  }

  /** Has the scripts run with this default zone. */
  Expressions inZone(String id) {
    settings = "SET pig.datetime.default.tz '" + id + "';";
    return this;
  }

  /** Expects both to fail on a row, ours in a native stage and with this text in its message. */
  void failOn(String row, String text) {
    Script script = over(singletonList(row));
    assertTrue(script.runStock().failed(), "Stock Pig succeeded");
    List<String> decisions = script.failsWith(text).decisions();
    assertTrue(decisions.stream().anyMatch(line -> line.startsWith("STORE results: native")));
  }

  private Script over(List<String> rows) {
    return Script.script(
            settings,
            "DEFINE EXTRACT_FROM_WHOLE REGEX_EXTRACT('true');",
            "marked = LOAD '$in/rows' USING PigStorage(';') AS (" + Rows.SCHEMA + ");",
            "unmarked = FOREACH marked GENERATE " + columns + ";",
            "results = FOREACH unmarked GENERATE " + String.join(",\n", expressions) + ", 'end';",
            "STORE results INTO '$out' USING PigStorage('|');")
        .file("rows", String.join("\n", rows) + "\n");
  }

  /** Expects stock's values and warnings on these rows. */
  Run compare(List<String> rows) {
    Script script = over(rows);
    Run stock = script.runStock();
    assertFalse(stock.failed(), () -> "Stock Pig failed:\n" + stock.log());
    Run ours = script.succeeds();
    String[] expected = String.join("", stock.parts()).split(ROW_END, -1);
    String[] actual = String.join("", ours.parts()).split(ROW_END, -1);
    assertEquals(rows.size() + 1, expected.length, "Stock's rows");
    assertEquals(expected.length, actual.length, "Rows");
    for (int row = 0; row < rows.size(); row++) {
      if (!expected[row].equals(actual[row])) {
        compareCells(rows.get(row), expected[row].split("\\|", -1), actual[row].split("\\|", -1));
      }
    }
    assertEquals(warnings(stock), warnings(ours), "Warnings");
    return ours;
  }

  private void compareCells(String row, String[] expected, String[] actual) {
    assertEquals(expected.length, actual.length, "Columns for " + row);
    for (int cell = 0; cell < expected.length; cell++) {
      String what = expressions.get(cell) + " of " + row + " as " + Rows.SCHEMA;
      assertEquals(expected[cell], actual[cell], what);
    }
  }

  /** Of failed casts only the kind: Pig repeats a cast that we do once. */
  private static Map<String, Long> warnings(Run run) {
    Map<String, Long> counts = run.counters(PigWarning.class.getName());
    counts.replaceAll((kind, count) -> kind.matches("UDF_.*|DIVIDE_BY_ZERO") ? count : 1L);
    return counts;
  }
}
