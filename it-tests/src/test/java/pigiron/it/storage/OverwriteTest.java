package pigiron.it.storage;

import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static pigiron.it.harness.Script.script;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.Run;

/** {@code -overwrite} replaces the output only when the job has succeeded. */
@Everywhere
class OverwriteTest {
  private static final String OVERWRITE = " USING PigStorage(',', '-overwrite true -schema');";

  private static List<String> filesWith(Run run, String text) {
    return run.files().keySet().stream()
        .filter(name -> run.files().getOrDefault(name, "").contains(text))
        .collect(toList());
  }

  @Test
  void nothingOfTheOldOutputIsLeft() {
    Run run =
        script(
                "a = LOAD '$in/a' USING PigStorage() AS (fresh:int);",
                "b = LOAD '$in/b' USING PigStorage() AS (fresh:int);",
                "c = UNION a, b;",
                "STORE c INTO '$out'" + OVERWRITE)
            .file("a", "1\n")
            .file("b", "2\n")
            .file("../out/part-m-00007", "old\n")
            .file("../out/deep/er/part", "old\n")
            .file("../out/.pig_schema", "old")
            .file("../out/.pig_header", "old\n")
            .file("../out/_temporary/0/task_1_0001_m_000009/part-m-00009", "old\n")
            .inAnyOrder()
            .stores("1", "2");
    assertEquals(Collections.emptyList(), filesWith(run, "old"));
    assertEquals(Arrays.asList(".pig_header", ".pig_schema"), filesWith(run, "fresh"));
  }

  @Test
  void aJobMayReplaceItsOwnInput() {
    Run run =
        script(
                "a = LOAD '$out/dir' USING PigStorage() AS (i:int);",
                "b = FOREACH a GENERATE i + 1;",
                "STORE b INTO '$out/dir'" + OVERWRITE,
                "c = LOAD '$out/file' USING PigStorage() AS (i:int);",
                "d = FOREACH c GENERATE i + 1;",
                "STORE d INTO '$out/file'" + OVERWRITE)
            .file("../out/dir/part-m-00000", "1\n")
            .file("../out/dir/part-m-00001", "2\n")
            .file("../out/file", "7\n")
            .splitSize(100)
            .succeeds();
    assertEquals(Arrays.asList("2", "3"), run.rows("dir").stream().sorted().collect(toList()));
    assertEquals(Collections.singletonList("8"), run.rows("file"));
    assertFalse(run.files().keySet().toString().contains("_temporary"));
  }

  @Test
  void aFailedJobLeavesTheOldOutput() {
    Run run =
        script(
                "a = LOAD '$in' USING PigStorage(',', '-csv') AS (text);",
                "STORE a INTO '$out/dir'" + OVERWRITE,
                "STORE a INTO '$out/file'" + OVERWRITE,
                "STORE a INTO '$out/new'" + OVERWRITE)
            .file("good", "a longer file comes first\n")
            .file("bad", "\"open\n")
            .file("../out/dir/part-m-00000", "old\n")
            .file("../out/file", "old\n")
            .splitSize(100)
            .set("mapreduce.fileoutputcommitter.algorithm.version", 2)
            .failsWith("never closed");
    assertEquals("{dir/part-m-00000=old\n, file=old\n}", run.files().toString());
  }

  @Test
  void aStoreIntoASubdirectoryKeepsItsOutput() {
    Run run =
        script(
                "a = LOAD '$in/a' USING PigStorage() AS (i:int);",
                "STORE a INTO '$out/first' USING PigStorage(',', '-overwrite=TRUE');",
                "STORE a INTO '$out'" + OVERWRITE,
                "STORE a INTO '$out/last' USING PigStorage();")
            .file("a", "1\n")
            .file("../out/first/part-old", "old\n")
            .stores("1");
    assertEquals(Collections.singletonList("1"), run.rows("first"));
    assertEquals(Collections.singletonList("1"), run.rows("last"));
  }

  @Test
  void theBareOptionDoesNothing() {
    Run run =
        script(
                "a = LOAD '$in/a' USING PigStorage();",
                "STORE a INTO '$out' USING PigStorage(',', '-overwrite');")
            .file("a", "1\n")
            .file("../out/part-m-00000", "old\n")
            .failsWith("already exists");
    assertEquals(Collections.singletonList("old"), run.rows());
  }
}
