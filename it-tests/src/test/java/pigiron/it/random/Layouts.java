package pigiron.it.random;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import pigiron.it.harness.Platform;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;
import pigiron.it.sorts.SortedParts;

/** The outputs of a case whose parts and order must be stock's, beside their rows. */
final class Layouts {
  /** For each output, the columns whose sequence in each part is promised. */
  private final Map<String, int[]> partitioned = new LinkedHashMap<>();

  private final Map<String, int[]> sortedInOnePart = new LinkedHashMap<>();
  private final List<String> sortedInParts = new ArrayList<>();

  /** The output of a GROUP, DISTINCT or JOIN. Without {@code keys}, no rows may change places. */
  void partitioned(Relation output, String parallel, int... keys) {
    // Without PARALLEL, Tez takes the number of parts from estimates and from sizes at run time.
    if (!parallel.isEmpty() || !Platform.isTez()) {
      int[] all = IntStream.range(0, output.columns.size()).toArray();
      partitioned.put(output.alias, keys.length == 0 ? all : keys);
    }
  }

  void sortedInOnePart(Relation output, List<Integer> keys) {
    sortedInOnePart.put(output.alias, keys.stream().mapToInt(Integer::intValue).toArray());
  }

  /** The output of an ORDER in which only equal rows tie. */
  void sortedInParts(Relation output) {
    sortedInParts.add(output.alias);
  }

  Run sameAsStock(Script script) {
    sortedInOnePart.forEach(script::outputInKeyOrder);
    partitioned.forEach(script::outputInKeyOrder);
    Run ours = script.sameAsStock();
    if (!sortedInParts.isEmpty()) {
      Run stock = script.runStock();
      sortedInParts.forEach(name -> SortedParts.assertSame(stock, ours, name));
    }
    return ours;
  }
}
