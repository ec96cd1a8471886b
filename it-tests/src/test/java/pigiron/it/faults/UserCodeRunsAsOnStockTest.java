package pigiron.it.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.faults.UserCode.define;
import static pigiron.it.harness.OwnJvm.assertHas;
import static pigiron.it.harness.Script.script;
import static pigiron.it.joins.Tables.rows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pigiron.it.faults.UserCode.BrokenCodec;
import pigiron.it.faults.UserCode.FailsAt500;
import pigiron.it.faults.UserCode.LongText;
import pigiron.it.faults.UserCode.ThrowsError;
import pigiron.it.harness.Bytes;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.OwnJvm;

/** Calling the JVM in batches must not fail a job that stock runs, nor hide why one fails. */
class UserCodeRunsAsOnStockTest {
  /** Runs a script over 5,000 numbers in a heap that holds some hundreds of large values. */
  private static String inSmallHeap(Path directory, String... lines)
      throws IOException, InterruptedException {
    Files.write(directory.resolve("numbers"), rows(5000, Integer::toString).getBytes(UTF_8));
    Files.write(directory.resolve("script.pig"), Arrays.asList(lines), UTF_8);
    return new OwnJvm(directory).with("-Xmx128m").pig("-x", "local", "script.pig");
  }

  @Test
  void largeResultsOfAFunctionDoNotFillTheHeap(@TempDir Path directory) throws Exception {
    assertHas(
        inSmallHeap(
            directory,
            define(LongText.class),
            "a = LOAD 'numbers' USING PigStorage() AS (n:int);",
            "b = FOREACH a GENERATE n, SIZE(LongText(n)) AS size;",
            "last = FILTER b BY size + n == 104999;",
            "STORE last INTO 'out' USING PigStorage();",
            "cat out"),
        "LOAD a: native",
        "4999\t100000\n");
  }

  @Test
  void aLargeScalarArgumentDoesNotFillTheHeap(@TempDir Path directory) throws Exception {
    String pattern = "432\\d|" + String.join("", Collections.nCopies(100_000, "x"));
    Files.write(directory.resolve("list"), pattern.getBytes(UTF_8));
    assertHas(
        inSmallHeap(
            directory,
            "a = LOAD 'numbers' USING PigStorage() AS (word:chararray);",
            "wanted = LOAD 'list' USING PigStorage() AS (list:chararray);",
            "found = FILTER a BY word MATCHES wanted.list;",
            "STORE found INTO 'out' USING PigStorage();",
            "cat out"),
        "LOAD a: native",
        rows(10, i -> "432" + i));
  }

  @Test
  @Everywhere
  void aFailureInARowPastTheLimitDoesNotShow() {
    script(
            define(FailsAt500.class),
            "a = LOAD '$in/a' USING PigStorage() AS (n:int);",
            "even = FILTER a BY FailsAt500(n) % 2 == 0;",
            "some = LIMIT even 10;",
            "STORE some INTO '$out' USING PigStorage();")
        .file("a", rows(1000, Integer::toString))
        .inAnyOrder()
        .partlyNative()
        .sameAsStock();
  }

  @ParameterizedTest
  @ValueSource(strings = {"AssertionError", "NoClassDefFoundError", "OutOfMemoryError"})
  void anErrorInAFunctionIsNamedWithItsAliasAndFunction(String error) {
    String log =
        script(
                define(ThrowsError.class),
                "a = LOAD '$in/a' USING PigStorage() AS (error:chararray);",
                "scored = FOREACH a GENERATE ThrowsError(error);",
                "STORE scored INTO '$out' USING PigStorage();")
            .file("a", error + "\n")
            .failsWith(error + ": thrown by the function")
            .log();
    // The planner's log and the stack trace name each alone, so one line must name both.
    assertTrue(Pattern.compile("scored.*ThrowsError|ThrowsError.*scored").matcher(log).find(), log);
  }

  @ParameterizedTest(name = "from {0}")
  @ValueSource(strings = {"a.broken", "a"})
  void anErrorInACodecIsNamed(String input) {
    script(
            "a = LOAD '$in/" + input + "' USING PigStorage() AS (n:int);",
            "STORE a INTO '$out' USING PigStorage();")
        .file("a.broken", Bytes.compressed(".deflate", "1\n"))
        .file("a", rows(20_000, Integer::toString))
        .set("io.compression.codecs", BrokenCodec.class.getName())
        .set("output.compression.enabled", input.equals("a"))
        .set("output.compression.codec", BrokenCodec.class.getName())
        .failsWith("NoClassDefFoundError: thrown by the codec");
  }
}
