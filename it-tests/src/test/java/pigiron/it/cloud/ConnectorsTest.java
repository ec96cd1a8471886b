package pigiron.it.cloud;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.pig.EvalFunc;
import org.apache.pig.data.Tuple;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pigiron.it.cloud.MockStore.Request;
import pigiron.it.harness.Platform;

/** Loads and stores through S3A and Google's connector. */
class ConnectorsTest {
  private static final int ROWS = 100_000;

  private static MockStore start(String scheme) throws IOException {
    return scheme.equals("s3a") ? new MockS3() : new MockGcs();
  }

  /** About 6 MB of lines. */
  private static String table() {
    String padding = "\tsome text that makes each line about sixty bytes long\n";
    return IntStream.range(0, ROWS).mapToObj(i -> i + padding).collect(joining());
  }

  /** Gives its argument, but is slow over the last row. */
  public static final class Pause extends EvalFunc<Integer> {
    @Override
    public Integer exec(Tuple arguments) throws IOException {
      Integer row = (Integer) arguments.get(0);
      try {
        // The reader of a pipe looks once a second whether its writer is alive.
        if (row == ROWS - 1) {
          Thread.sleep(2500);
        }
      } catch (InterruptedException e) {
        throw new InterruptedIOException();
      }
      return row;
    }
  }

  @Test
  void aStoreToGoogleSurvivesAPause() throws IOException {
    try (MockStore store = new MockGcs()) {
      store
          .script(
              "a = LOAD '$in/a' USING PigStorage() AS (id:int, text:chararray);",
              "b = FOREACH a GENERATE " + Pause.class.getName().replace("$", "\\$") + "(id), text;",
              "STORE b INTO '$store/out' USING PigStorage();")
          .file("a", table())
          // Nothing reaches the connector's pipe before this buffer, of 8 MB, is full.
          .set("fs.gs.outputstream.buffer.size", 1 << 16)
          .succeeds();
      assertTrue(table().equals(store.text("out/part-")));
    }
  }

  /** Each split reads the file's tail, its head and then itself, and may look back first. */
  @ParameterizedTest
  @ValueSource(strings = {"s3a", "gs"})
  void aSplitIsFetchedInAFewRequests(String scheme) throws IOException {
    try (MockStore store = start(scheme)) {
      store.put("in/a", table());
      store
          .script(
              "a = LOAD '$store/in' USING NewPigStorage('\\t', '-escape=^') AS (id:int);",
              "b = FILTER a BY id % 50000 == 49999;",
              "STORE b INTO '$out' USING PigStorage();")
          .splitSize(3 << 20)
          // Its default of 2 MB would hide small requests in a file of this size.
          .set("fs.gs.inputstream.min.range.request.size", 1 << 16)
          .inAnyOrder()
          .stores("49999", "99999");
      assertAtMost(2 + 4, store, Request.READ, "in/a");
      if (scheme.equals("s3a")) {
        assertAtMost(2, store, Request.STATUS, "in/a");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"s3a", "gs"})
  void aJobMayReplaceItsOwnInput(String scheme) throws IOException {
    try (MockStore store = start(scheme)) {
      store.put("t/part-m-00000", "1\n");
      store.put("t/sub/more", "2\n");
      store
          .script(
              "a = LOAD '$store/t' USING PigStorage() AS (i:int);",
              "b = FOREACH a GENERATE i + 10;",
              "STORE b INTO '$store/t' USING PigStorage(',', '-overwrite true');")
          .succeeds();
      String part = Platform.isTez() ? "t/part-v000-o000-r-00000" : "t/part-m-00000";
      assertEquals(Arrays.asList("t/_SUCCESS", part), store.keys(""));
      assertEquals(
          "11 12", Arrays.stream(store.text("t/").split("\n")).sorted().collect(joining(" ")));
    }
  }

  static void assertAtMost(long most, MockStore store, Request kind, String prefix) {
    long count = store.count(kind, prefix);
    assertTrue(count <= most, count + " requests to " + kind + " " + prefix + ", not " + most);
  }
}
