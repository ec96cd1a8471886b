package pigiron.it.planner;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static pigiron.it.joins.Tables.overTables;

import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.Run;

/** What stays with Pig still gives its rows, and the log says why. */
class LeftToPigTest {
  @Test
  @Everywhere
  void joinsThatStayWithPig() {
    overTables(
            "outPartitioned = JOIN a BY k, b BY k"
                + " PARTITION BY org.apache.hadoop.mapreduce.lib.partition.HashPartitioner;",
            "piped = JOIN a BY k, c BY k;",
            "outStreamed = STREAM piped THROUGH `cat`;",
            "ta = FOREACH a GENERATE TOTUPLE(k, s) AS t, x;",
            "tb = FOREACH b GENERATE TOTUPLE(k, s) AS t, y;",
            "outTuples = JOIN ta BY t, tb BY t USING 'skewed' PARALLEL 2;")
        .leftToPig("JOIN outPartitioned", "PARTITION BY")
        .leftToPig("JOIN piped", "STREAM")
        .leftToPig("JOIN outTuples", "its key is a tuple")
        .leftToPig("STREAM outStreamed", "does not implement")
        .leftToPig("STORE", "which Pig runs")
        .sameAsStock();
  }

  @Test
  void aStreamMayFeedAJoin() {
    overTables(
            "piped = STREAM a THROUGH `cat` AS (k:int, s, x);",
            "out = JOIN piped BY k, b BY k USING 'replicated';")
        .leftToPig("STREAM piped", "does not implement")
        .leftToPig("FOREACH piped", "which Pig runs")
        .sameAsStock();
  }

  @Test
  void aFunctionThatBuffersRowsKeepsTheScriptWithPig() {
    overTables(
            Udfs.DEFINED,
            "j = JOIN a BY k, b BY k;",
            "out = FOREACH j GENERATE FLATTEN(AtTheEnd(x, y));")
        .leftToPig("LOAD", "buffers rows")
        .leftToPig("FOREACH", "buffers rows")
        .leftToPig("JOIN", "buffers rows")
        .leftToPig("STORE", "buffers rows")
        .sameAsStock();
  }

  @Test
  void disabledPlansNothing() {
    Run run =
        overTables("SET pigiron.enabled false;", "out = JOIN a BY k, b BY k;")
            .withoutPlanner()
            .sameAsStock();
    assertEquals(Collections.emptyList(), run.decisions());
    assertEquals(Collections.emptyMap(), run.counters("pigiron"));
  }

  @Test
  void strictRefusesAJoinThatIsLeftToPigButNoOtherOperator() {
    overTables("j = JOIN a BY k, b BY k;", "out = STREAM j THROUGH `cat`;")
        .set("pigiron.strict", true)
        .failsWith("pigiron.strict is set, but JOIN j: left to Pig: it feeds a STREAM");
    overTables(
            "l = LIMIT a 100;",
            "r = ORDER b BY k;",
            "j = JOIN l BY k, r BY k;",
            "out = DISTINCT j;")
        .set("pigiron.strict", true)
        .sameAsStock();
  }

  @ParameterizedTest
  @CsvSource({
    "pigiron.enabled, maybe, true or false",
    "pigiron.strict, 1, true or false",
    "pigiron.memory, lots, a number of bytes",
    "pigiron.broadcast, -1, a number of bytes"
  })
  void aBadSettingFailsBeforeAnyJob(String name, String value, String remedy) {
    Run run =
        overTables("out = JOIN a BY k, b BY k;")
            .set(name, value)
            .failsWith(name + " is '" + value + "'; set it to " + remedy);
    assertEquals(Collections.emptyList(), run.jobs());
  }
}
