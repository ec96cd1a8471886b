package pigiron.it.planner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static pigiron.it.harness.OwnJvm.assertHas;
import static pigiron.it.joins.Tables.rows;
import static pigiron.it.loaders.Loaders.name;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pigiron.it.harness.OwnJvm;
import pigiron.it.harness.Platform;
import pigiron.it.loaders.Loaders;

/** Pig's own command line in a JVM that has the jar only once a script registers it. */
class OwnJvmTest {
  private static final String REGISTER = "REGISTER '" + Platform.jar() + "';";
  private static final String LOAD_L = "l = LOAD 'l' USING PigStorage() AS (k:int, u, v);";
  private static final String LOAD_R = "r = LOAD 'r' USING PigStorage() AS (k:int, w);";
  private static final String JOIN =
      "j = FOREACH (JOIN l BY k, r BY k USING 'replicated') GENERATE v, w;";

  private final Path directory;

  OwnJvmTest(@TempDir Path directory) throws IOException {
    this.directory = directory;
    write("l", "1\ta\tb\n1999999\tc\td\n");
    write("r", "1\tx\n");
  }

  private void write(String name, String text) throws IOException {
    Files.write(directory.resolve(name), text.getBytes(UTF_8));
  }

  private String grunt(String... lines) throws IOException, InterruptedException {
    return new OwnJvm(directory).withoutTheJar().with("-Xmx128m").grunt("local", lines);
  }

  @Test
  void aSmallSideOfTwoMillionRowsNeedsNoHeap() throws Exception {
    write("r", rows(2_000_000, i -> i + "\tvalue " + i));
    assertHas(
        grunt(REGISTER, LOAD_L, LOAD_R, JOIN, "DUMP j;"),
        ": native (",
        "(b,value 1)",
        "(d,value 1999999)");
  }

  @Test
  void aSmallSideThatPigMadeMayBeLargerThanTheHeap() throws Exception {
    write("r", rows(1_000_000, i -> String.format("%07d%0150d", 2 * i + 1, i)));
    String loadedByPig =
        "lines = LOAD 'r' USING "
            + name(Loaders.Uncommented.class)
            + "() AS (line:chararray); r = FOREACH lines GENERATE (int)"
            + " SUBSTRING(line, 0, 7) AS k, SUBSTRING(line, 7, 157) AS w;";
    assertHas(
        grunt(REGISTER, LOAD_L, loadedByPig, JOIN, "DUMP j;"),
        "native (replicated)",
        String.format("(b,%0150d)", 0),
        String.format("(d,%0150d)", 999_999));
  }

  /** There Tez itself cannot see a registered jar's classes, although Pig can. */
  @Test
  void aShuffleOnTezInLocalModeNeedsOnlyRegister() throws Exception {
    String join = "j = JOIN l BY k FULL, r BY k PARALLEL 2;";
    assertHas(
        new OwnJvm(directory)
            .withoutTheJar()
            .grunt("tez_local", REGISTER, LOAD_L, LOAD_R, join, "DUMP j;"),
        "native (shuffle)",
        "(1,a,b,1,x)",
        "(1999999,c,d,,)");
  }

  @Test
  void aLateRegisterGivesTheRightColumnsAndSaysThatItIsNotNative() throws Exception {
    assertHas(
        grunt(LOAD_L, "DESCRIBE l;", REGISTER, LOAD_R, JOIN, "DUMP j;"),
        "(b,x)",
        "Put REGISTER first");
  }

  @ParameterizedTest
  @ValueSource(strings = {"local", "tez_local"})
  void strictRefusesALateRegister(String engine) throws Exception {
    String printed =
        new OwnJvm(directory)
            .withoutTheJar()
            .with("-Dpigiron.strict=true", "-Dtez.am.task.max.failed.attempts=1")
            .grunt(
                engine, LOAD_L, "DESCRIBE l;", REGISTER, "STORE l INTO 'out' USING PigStorage();");
    assertHas(printed, "pigiron.strict is set, but nothing runs natively", "Put REGISTER first");
    assertFalse(Files.exists(directory.resolve("out/_SUCCESS")), printed);
  }
}
