package pigiron.it.sorts;

import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;

import java.util.List;
import pigiron.it.harness.Run;

/** Compares the outputs of an ORDER with several parts, whose bounds come from a sample. */
public final class SortedParts {
  private SortedParts() {}

  /** Expects the same part names in {@code $out/name}, and the same rows when read in turn. */
  public static void assertSame(Run stock, Run ours, String name) {
    assertEquals(names(stock, name), names(ours, name), "The parts of " + name);
    assertIterableEquals(stock.rows(name), ours.rows(name), "The rows of " + name);
  }

  /** On Tez a name holds the numbers of a vertex and its output, which depend on the plan. */
  private static List<String> names(Run run, String name) {
    return run.files().keySet().stream()
        .filter(file -> file.startsWith(name + "/"))
        .map(file -> file.replaceFirst("-v\\d+-o\\d+", ""))
        .collect(toList());
  }
}
