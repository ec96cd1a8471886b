package pigiron.it.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static pigiron.it.harness.OwnJvm.assertHas;
import static pigiron.it.harness.Script.script;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.OwnJvm;

/** An alias has one value, whatever the script writes meanwhile. */
class InputsAreReadAsOfOneMomentTest {
  @Test
  void aTaskDoesNotSeeWhatEarlierTasksAddedToItsSmallSide(@TempDir Path directory)
      throws Exception {
    write(directory.resolve("seen/day1/part"), "1");
    for (String name : Arrays.asList("a", "b", "c")) {
      write(directory.resolve("today/" + name), "7");
    }
    write(
        directory.resolve("script.pig"),
        "SET pig.splitCombination false;",
        // With this committer a task's part is in place as soon as the task ends.
        "SET mapreduce.fileoutputcommitter.algorithm.version 2;",
        "today = LOAD 'today' USING PigStorage() AS (k:int);",
        "seen = LOAD 'seen/*' USING PigStorage() AS (k:int);",
        "j = JOIN today BY k LEFT OUTER, seen BY k USING 'replicated';",
        "unseen = FOREACH (FILTER j BY seen::k IS NULL) GENERATE today::k;",
        "STORE unseen INTO 'seen/day2' USING PigStorage();");

    assertHas(
        new OwnJvm(directory).asOnYarn().pig("-x", "local", "script.pig"),
        "JOIN j: native (replicated");

    List<String> rows = new ArrayList<>();
    try (DirectoryStream<Path> parts =
        Files.newDirectoryStream(directory.resolve("seen/day2"), "part-*")) {
      for (Path part : parts) {
        rows.addAll(Files.readAllLines(part, UTF_8));
      }
    }
    assertEquals(Arrays.asList("7", "7", "7"), rows);
  }

  @Test
  @Everywhere
  void aSmallSideKeepsItsValueWhenTheScriptOverwritesItsFiles() {
    script(
            "old = LOAD '$in/state' USING PigStorage() AS (k:int, v:int);",
            "next = FOREACH old GENERATE k, v + 1;",
            "STORE next INTO '$in/state' USING PigStorage('\\t', '-overwrite true');",
            "events = LOAD '$in/events' USING PigStorage() AS (k:int);",
            "counts = FOREACH (GROUP events BY k) GENERATE group AS k, COUNT(events);",
            "j = JOIN counts BY k, old BY k USING 'replicated';",
            "STORE j INTO '$out' USING PigStorage();")
        .file("state/part", "1\t10\n")
        .file("events", "1\n1\n")
        .partlyNative()
        .stores("1\t2\t1\t10");
  }

  private static void write(Path file, String... lines) throws IOException {
    Files.createDirectories(file.getParent());
    Files.write(file, Arrays.asList(lines), UTF_8);
  }
}
