package pigiron.it.planner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static pigiron.it.harness.OwnJvm.assertHas;
import static pigiron.it.joins.Tables.rows;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.OwnJvm;
import pigiron.it.harness.Platform;

/**
 * Several scripts in one JVM that has the jar only by REGISTER. Pig's command line gives each
 * script a new class loader, and so a new copy of our classes, while threads and Tez sessions live
 * on.
 */
class SharedJvmTest {
  private static final String REGISTER = "REGISTER '" + Platform.jar() + "';";
  private static final String LOAD = "a = LOAD 'a' USING PigStorage() AS (k:int, u, v);";
  private static final String PRUNE = LOAD + "out = FOREACH (FILTER a BY k > 7) GENERATE v;";
  private static final String SHUFFLE =
      LOAD
          + "b = LOAD 'b' USING PigStorage() AS (k:int); out = JOIN a BY k RIGHT, b BY k PARALLEL 2;";
  private static final String LOOK_UP =
      "DEFINE j pigiron.ReplicatedJoin('b', 'k:int', 'k');"
          + LOAD
          + "out = LIMIT (FOREACH a GENERATE FLATTEN(j(k))) 2;";
  private static final String[] PRUNED = {"v8", "v9"};
  private static final String[] SHUFFLED = {"4\tu\tv4\t4", "7\tu\tv7\t7"};

  private final Path directory;
  private final Map<String, List<String>> expected = new LinkedHashMap<>();

  SharedJvmTest(@TempDir Path directory) {
    this.directory = directory;
  }

  @Test
  @Everywhere
  void eachScriptGivesItsRows() throws Exception {
    write("a", rows(10, i -> i + "\tu\tv" + i));
    write("b", "4\n7\n");
    String paused =
        "SET pig.splitCombination false; SET mapreduce.input.fileinputformat.split.maxsize 30;"
            + (LOAD + "kept = FILTER a BY " + SeveralScripts.class.getName() + "(k) AND k > 7;")
            + "out = FOREACH kept GENERATE v;";
    String printed =
        new OwnJvm(directory)
            .withoutTheJar()
            .with("-Dmapreduce.task.io.sort.mb=4", "-Dtez.runtime.io.sort.mb=32")
            .with("-Dpig.ats.enabled=false", "-Dpig.jobcontrol.sleep=20")
            .run(
                SeveralScripts.class.getName(),
                Platform.EXEC_TYPE,
                group(
                    SeveralScripts.ON_NEW_THREADS,
                    script("stock", PRUNE, PRUNED),
                    script("first", REGISTER + SHUFFLE, SHUFFLED),
                    script("second", REGISTER + PRUNE, PRUNED)),
                group(
                    SeveralScripts.ON_ONE_THREAD,
                    script("registered", REGISTER + PRUNE, PRUNED),
                    script("unregistered", PRUNE, PRUNED),
                    script("function", REGISTER + LOOK_UP, "4", "7")),
                group(
                    SeveralScripts.OVERLAPPING,
                    script("paused", REGISTER + paused, PRUNED),
                    script("meanwhile", REGISTER + PRUNE, PRUNED)),
                group(
                    SeveralScripts.AT_ONCE,
                    script("one", REGISTER + SHUFFLE, SHUFFLED),
                    script("other", REGISTER + PRUNE, PRUNED)));
    for (Map.Entry<String, List<String>> output : expected.entrySet()) {
      assertEquals(output.getValue(), sortedRows(output.getKey()), output.getKey());
    }
    for (String name :
        asList("first", "second", "registered", "paused", "meanwhile", "one", "other")) {
      assertHas(printed, "STORE " + name + "_: native");
    }
    assertFalse(printed.contains("nothing runs natively"), printed);
  }

  private static String group(String way, String... scripts) {
    return way + "," + String.join(",", scripts);
  }

  /** Writes a script that stores the alias {@code out} under the given name. */
  private String script(String name, String text, String... rows) throws IOException {
    String store = String.format("STORE %1$s_ INTO '%1$s' USING PigStorage();", name);
    write(name + ".pig", (text.replace("out =", name + "_ =") + store).replace(";", ";\n"));
    expected.put(name, asList(rows));
    return name + ".pig";
  }

  private void write(String name, String text) throws IOException {
    Files.write(directory.resolve(name), text.getBytes(UTF_8));
  }

  private List<String> sortedRows(String output) throws IOException {
    List<String> rows = new ArrayList<>();
    try (DirectoryStream<Path> parts =
        Files.newDirectoryStream(directory.resolve(output), "part-*")) {
      for (Path part : parts) {
        rows.addAll(Files.readAllLines(part));
      }
    }
    Collections.sort(rows);
    return rows;
  }
}
