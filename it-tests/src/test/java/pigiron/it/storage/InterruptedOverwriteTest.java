package pigiron.it.storage;

import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;
import pigiron.it.storage.FaultyFiles.Fault;

/**
 * Scripts that replace their own input, and are stopped in the commit. {@link CommitSweepTest}
 * tries every point without Pig; {@code -Dit.sweep=true} does so here.
 */
@Everywhere
class InterruptedOverwriteTest {
  /** When the commit comes to this file, it has taken some old files away and not others. */
  private static final String HALF_WAY = "/table/part-m-00001";

  private static final boolean SWEEPS = Boolean.getBoolean("it.sweep");

  private static final String LOAD = "a = LOAD 'faulty:/table' USING PigStorage(',');";
  private static final String COPY = "STORE a INTO '$out' USING PigStorage();";

  private static SortedMap<String, String> old() {
    SortedMap<String, String> files = new TreeMap<>();
    files.put("/table/.pig_schema", "{\"fields\":[{\"name\":\"v\",\"type\":10}]}");
    files.put("/table/part-m-00000", "10\n");
    files.put("/table/part-m-00001", "20\n");
    files.put("/table/part-m-00002", "30\n");
    return files;
  }

  private static Script script(String... lines) {
    return Script.script(lines).set("fs.faulty.impl", FaultyFiles.class.getName()).inAnyOrder();
  }

  /** On Tez each branch of the UNION has a committer. */
  private static Script increment() {
    return script(
            LOAD,
            "b = FOREACH a GENERATE v + 1 AS v;",
            "c = LOAD '$in/c' USING PigStorage() AS (v:int);",
            "d = UNION b, c;",
            "STORE d INTO 'faulty:/table' USING PigStorage(',', '-overwrite true -schema');")
        .file("c", "0\n");
  }

  private static List<String> storedRows() {
    SortedMap<String, String> files = FaultyFiles.files();
    assertTrue(files.containsKey("/table/.pig_schema"), "The schema is missing");
    return files.subMap("/table/part", "/table/q").values().stream()
        .flatMap(text -> Arrays.stream(text.split("\n")))
        .sorted()
        .collect(toList());
  }

  private interface Check {
    void after(Run run, String when);
  }

  private static void stopTheCommit(Fault fault, Check check) {
    for (int calls = 0; calls == 0 || SWEEPS; calls++) {
      FaultyFiles.reset(false, old());
      FaultyFiles.failAfter(calls, fault, SWEEPS ? "/table/_overwrite/journal.draft" : HALF_WAY);
      Run run = increment().run();
      if (!FaultyFiles.heal()) {
        assertTrue(calls > 10 && !run.failed(), run::log);
        return;
      }
      assertTrue(SWEEPS || run.failed());
      check.after(run, fault + " after " + calls + " changes");
    }
  }

  @Test
  void aRefusedChangeLeavesTheOldTable() {
    stopTheCommit(
        Fault.REFUSES,
        (run, when) -> {
          if (run.failed()) {
            assertEquals(old(), FaultyFiles.files(), when);
          } else {
            assertEquals(Arrays.asList("0", "11", "21", "31"), storedRows(), when);
          }
        });
  }

  @Test
  void theRunAfterAKillStartsFromAWholeTable() {
    stopTheCommit(
        Fault.KILLS,
        (run, when) -> {
          SortedMap<String, String> left = FaultyFiles.files();
          boolean wasCommitted =
              left.containsKey("/table/_SUCCESS") && !left.containsKey("/table/_overwrite/journal");
          increment().succeeds();
          assertEquals(
              wasCommitted
                  ? Arrays.asList("0", "1", "12", "22", "32")
                  : Arrays.asList("0", "11", "21", "31"),
              storedRows(),
              when);
          assertFalse(FaultyFiles.files().keySet().toString().contains("overwrite"), when);
        });
  }

  @Test
  void aLoadRefusesAHalfReplacedTableUntilItIsToldToRestoreIt() {
    FaultyFiles.reset(false, old());
    FaultyFiles.failAfter(0, Fault.KILLS, HALF_WAY);
    increment().run();
    assertTrue(FaultyFiles.heal());
    SortedMap<String, String> left = FaultyFiles.files();

    script(LOAD, COPY).failsWith("-overwrite has not finished replacing faulty:/table");
    script(LOAD.replace("table", "*"), COPY).failsWith("has not finished replacing faulty:/table");
    assertTrue(script(LOAD, COPY).runStock().failed());
    assertEquals(left, FaultyFiles.files());

    script("SET pigiron.overwrite.restore true;", LOAD, COPY).stores("10", "20", "30");
    assertEquals(old(), FaultyFiles.files());
  }
}
