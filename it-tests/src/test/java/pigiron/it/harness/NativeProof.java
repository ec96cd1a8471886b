package pigiron.it.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Checks, from the planner's log and the counters, that a run did not quietly fall back to Pig. */
final class NativeProof {
  private final Map<String, String> strategies = new LinkedHashMap<>();

  /** Operators, each with a part of the reason why it stays with Pig. */
  private final List<Map.Entry<String, String>> leftToPig = new ArrayList<>();

  private boolean planned = true;
  private boolean readsRows = true;
  private boolean allowsAnyLeftToPig;

  void expectNative(String operator, String strategy) {
    strategies.put(operator, strategy);
  }

  void expectLeftToPig(String operator, String partOfReason) {
    leftToPig.add(new SimpleImmutableEntry<>(operator, partOfReason));
  }

  void allowAnyLeftToPig() {
    allowsAnyLeftToPig = true;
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
    checkDecisions(decisions);
    boolean loadsNatively =
        decisions.stream().anyMatch(line -> line.startsWith("LOAD ") && isNative(line));
    // A fetch runs no job, and so has no counters.
    if (loadsNatively && readsRows && !run.jobs().isEmpty()) {
      assertTrue(run.counter("ROWS_READ") > 0, () -> "Rust read no rows:\n" + run.log());
    }
  }

  void checkDecisions(List<String> decisions) {
    strategies.forEach((operator, how) -> assertSays(decisions, operator, ": native (" + how));
    leftToPig.forEach(left -> assertSays(decisions, left.getKey(), left.getValue()));
    if (allowsAnyLeftToPig) {
      assertTrue(
          !planned || decisions.stream().anyMatch(NativeProof::isNative),
          () -> "Nothing is native in " + decisions);
      return;
    }
    for (String line : decisions) {
      assertTrue(
          isNative(line)
              || leftToPig.stream().anyMatch(left -> says(line, left.getKey(), left.getValue())),
          () -> "Not native: " + line);
    }
  }

  static void checkStock(Run run) {
    assertEquals(Collections.emptyList(), run.decisions(), "Pigiron planned the stock run");
    assertEquals(Collections.emptyMap(), run.counters("pigiron"), "Pigiron ran in the stock run");
  }

  private static void assertSays(List<String> decisions, String operator, String text) {
    assertTrue(
        decisions.stream().anyMatch(line -> says(line, operator, text)),
        () -> "Expected \"" + text + "\" of " + operator + " in " + decisions);
  }

  private static boolean says(String line, String operator, String text) {
    return (line.startsWith(operator + ":") || line.startsWith(operator + " "))
        && line.contains(text);
  }

  private static boolean isNative(String line) {
    return !line.contains(": left to Pig");
  }
}
