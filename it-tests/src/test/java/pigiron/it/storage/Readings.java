package pigiron.it.storage;

import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static pigiron.it.harness.Bytes.raw;
import static pigiron.it.harness.Script.script;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;

/** Many small files, each with its own loader and right rows, read in one job. */
final class Readings {
  private final List<String> statements = new ArrayList<>();
  private final Map<String, byte[]> files = new LinkedHashMap<>();
  private final List<String> expected = new ArrayList<>();

  /** The content has one character for each byte. A row is up to three fields, parted by bars. */
  Readings add(String name, String loader, String content, String... rows) {
    statements.add(
        String.format(
            "%1$s = FOREACH (LOAD '$in/%1$s' USING %2$s AS (a:chararray, b:chararray, c:chararray))"
                + " GENERATE '%1$s' AS name, a, b, c;",
            name, loader));
    files.put(name, raw(content));
    for (String row : rows) {
      expected.add(name + "|" + row);
    }
    return this;
  }

  void check(boolean planner, int splitSize) {
    Script script =
        script(
                String.join("\n", statements),
                "rows = UNION " + String.join(", ", files.keySet()) + ";",
                "STORE rows INTO '$out' USING PigStorage('|', '-record=! -null=NULL');")
            .set("mapreduce.input.fileinputformat.split.maxsize", splitSize);
    files.forEach(script::file);
    Run run = Modes.planner(script, planner).succeeds();
    assertEquals(
        expected.stream().sorted().collect(toList()),
        Stream.of(String.join("", run.parts()).split("!"))
            .map(row -> row.replaceFirst("(\\|NULL){1,2}\\z", ""))
            .sorted()
            .collect(toList()));
    assertEquals(expected.size(), run.counter("ROWS_READ"));
    assertEquals(expected.size(), run.counter("ROWS_WRITTEN"));
  }
}
