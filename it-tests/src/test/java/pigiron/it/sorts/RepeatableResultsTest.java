package pigiron.it.sorts;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;
import static pigiron.it.groups.Table.together;
import static pigiron.it.joins.Tables.rows;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.Run;

/** Where stock's result depends on splits and buffers, ours follows the order of the input. */
@Everywhere
class RepeatableResultsTest {
  private static final String LOAD =
      "x = LOAD '$in/x' USING PigStorage() AS (k:int, id:chararray, d:double);";
  private static final int ROWS = 6000;
  private static final int KEYS = 3;

  /**
   * The file has 66,000 bytes. Hadoop runs the longest split first, and at 16,400 it is the last.
   */
  @ParameterizedTest(name = "splits of {0} bytes, pigiron.memory={1}")
  @CsvSource({"1000000, 64m", "16400, 64k"})
  void tiesAndBagsAreInInputOrder(int splitSize, String memory) {
    Run run =
        together(
                LOAD,
                "out_sorted = FOREACH (ORDER x BY k PARALLEL 2) GENERATE id;",
                LOAD,
                "out_first = FOREACH (LIMIT (ORDER x BY k) 5) GENERATE id;",
                LOAD,
                "ranked = RANK x BY k DENSE;",
                "out_ranked = FOREACH ranked GENERATE id;",
                LOAD,
                "out_one = FOREACH (GROUP x BY k) { one = LIMIT x 1; GENERATE FLATTEN(one.id); };",
                LOAD,
                "out_top = FOREACH (GROUP x BY k) { o = ORDER x BY d DESC; two = LIMIT o 2;"
                    + " GENERATE two.id; };",
                LOAD,
                "out_bags = FOREACH (GROUP x BY k) GENERATE x.id;",
                LOAD,
                "out_sums = FOREACH (GROUP x BY k) GENERATE SUM(x.d);")
            .file("x", rows(ROWS, row -> key(row) + "\t" + id(row) + "\t0.1"))
            .splitSize(splitSize)
            .set("pigiron.memory", memory)
            .succeeds();
    List<String> sorted =
        IntStream.range(0, ROWS)
            .boxed()
            .sorted(comparingInt(RepeatableResultsTest::key))
            .map(RepeatableResultsTest::id)
            .collect(toList());
    assertIterableEquals(sorted, run.rows("out_sorted"), "ORDER");
    assertIterableEquals(sorted.subList(0, 5), run.rows("out_first"), "ORDER and LIMIT");
    assertIterableEquals(sorted, run.rows("out_ranked"), "RANK");

    assertIterableEquals(
        perKey(key -> idsOf(key).iterator().next()), run.rows("out_one"), "Nested LIMIT");
    assertIterableEquals(
        perKey(key -> bag(idsOf(key).limit(2))), run.rows("out_top"), "Nested ORDER and LIMIT");
    assertIterableEquals(perKey(key -> bag(idsOf(key))), run.rows("out_bags"), "Whole bags");
    assertIterableEquals(perKey(key -> "200.0"), run.rows("out_sums"), "Compensated sums");
  }

  private static int key(int row) {
    return row * 2 % KEYS;
  }

  /** These neither ascend nor descend, so sorting by the whole row does not give input order. */
  private static String id(int row) {
    return String.format("%04d", row * 7919 % 9973);
  }

  private static Stream<String> idsOf(int key) {
    return IntStream.range(0, ROWS).filter(row -> key(row) == key).mapToObj(row -> id(row));
  }

  private static String bag(Stream<String> ids) {
    return ids.collect(joining("),(", "{(", ")}"));
  }

  private static List<String> perKey(IntFunction<String> row) {
    return IntStream.range(0, KEYS).mapToObj(row).collect(toList());
  }
}
