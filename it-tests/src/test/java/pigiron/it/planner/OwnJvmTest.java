package pigiron.it.planner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.joins.Tables.rows;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pigiron.it.harness.Platform;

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

  /** Types the lines into Grunt, and returns all that it printed. */
  private String grunt(String... lines) throws IOException, InterruptedException {
    return gruntOn("local", "-Xmx128m", lines);
  }

  private String gruntOn(String engine, String heap, String... lines)
      throws IOException, InterruptedException {
    write("typed", String.join("\n", lines) + "\nquit\n");
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .filter(entry -> !new File(entry).equals(Platform.jar()))
            .collect(Collectors.joining(File.pathSeparator));
    List<String> command = new ArrayList<>();
    command.add(System.getProperty("java.home") + "/bin/java");
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.removeIf(option -> option.startsWith("-Xm"));
    command.addAll(Arrays.asList(heap, "-cp", classPath, "org.apache.pig.Main"));
    command.addAll(
        Arrays.asList("-Dmapreduce.task.io.sort.mb=4", "-Dpig.ats.enabled=false", "-x", engine));
    Process pig =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectInput(directory.resolve("typed").toFile())
            .redirectOutput(directory.resolve("printed").toFile())
            .redirectErrorStream(true)
            .start();
    try {
      assertTrue(pig.waitFor(300, SECONDS), "Pig did not end");
    } finally {
      pig.destroyForcibly();
    }
    return new String(Files.readAllBytes(directory.resolve("printed")), UTF_8);
  }

  private static void assertHas(String printed, String... parts) {
    for (String part : parts) {
      assertTrue(printed.contains(part), () -> "No \"" + part + "\" in:\n" + printed);
    }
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

  /** There Tez itself cannot see a registered jar's classes, although Pig can. */
  @Test
  void aShuffleOnTezInLocalModeNeedsOnlyRegister() throws Exception {
    String join = "j = JOIN l BY k FULL, r BY k PARALLEL 2;";
    assertHas(
        gruntOn("tez_local", "-Xmx1g", REGISTER, LOAD_L, LOAD_R, join, "DUMP j;"),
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
}
