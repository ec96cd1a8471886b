package pigiron.it.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Checks, from the planner's log and the counters, that a run did not quietly fall back to Pig. */
final class NativeProof {
  private final Map<String, String> expected = new LinkedHashMap<>();
  private boolean planned = true;
  private boolean readsRows = true;

  void expect(String operator, String text) {
    expected.put(operator, text);
  }

  void expectNoPlanner() {
    planned = false;
  }

  void expectNoRowsRead() {
    readsRows = false;
  }

  void check(Run run) {
    List<String> decisions = run.decisions();
    assertFalse(planned && decisions.isEmpty(), () -> "The planner did not run:\n" + run.log());
    expected.forEach(
        (operator, text) ->
            assertTrue(
                decisions.stream().anyMatch(line -> isAbout(line, operator) && line.contains(text)),
                () -> "Expected \"" + text + "\" of " + operator + " in " + decisions));
    for (String line : decisions) {
      boolean named = expected.keySet().stream().anyMatch(operator -> isAbout(line, operator));
      assertTrue(named || !planned || isNative(line), () -> "Not native: " + line);
    }
    boolean loadsNatively =
        decisions.stream().anyMatch(line -> line.startsWith("LOAD ") && isNative(line));
    // A fetch runs no job, and so has no counters.
    if (loadsNatively && readsRows && !run.jobs().isEmpty()) {
      assertTrue(run.counter("ROWS_READ") > 0, () -> "Rust read no rows:\n" + run.log());
    }
  }

  static void checkStock(Run run) {
    assertEquals(Collections.emptyList(), run.decisions(), "Pigiron planned the stock run");
    assertEquals(Collections.emptyMap(), run.counters("pigiron"), "Pigiron ran in the stock run");
  }

  private static boolean isAbout(String line, String operator) {
    return line.startsWith(operator + ":") || line.startsWith(operator + " ");
  }

  private static boolean isNative(String line) {
    return line.matches("[^ ]+ [^ ]+: native.*");
  }
}
