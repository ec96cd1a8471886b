package pigiron.it.corpus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;

/**
 * Runs each script of bench/corpus on a few thousand rows, natively and on stock Pig. {@code
 * -Dit.corpus=TEXT} picks the scripts whose path holds that text.
 */
class CorpusTest {
  private static final Path CORPUS =
      Paths.get(System.getProperty("it.root", "."), "bench", "corpus");

  /** An ORDER outside a nested block. The corpus breaks all ties, so the stored bytes are fixed. */
  private static final Pattern ORDER = Pattern.compile("(?im)^\\w+ = ORDER ");

  /** A comment that names an operator which cannot be native. All others must be. */
  private static final Pattern LEFT_TO_PIG = Pattern.compile("(?m)^-- Left to Pig: (.*)");

  @TestFactory
  Stream<DynamicTest> givesStocksRows(@TempDir Path temporary) throws Exception {
    Path data = generate(temporary);
    String wanted = System.getProperty("it.corpus", "");
    return filesIn(CORPUS).stream()
        .map(path -> CORPUS.relativize(path).toString())
        .filter(name -> name.endsWith(".pig") && name.contains(wanted))
        .map(name -> DynamicTest.dynamicTest(name, () -> check(CORPUS.resolve(name), data)));
  }

  private static Path generate(Path temporary) throws IOException, InterruptedException {
    Path data = temporary.resolve("data");
    Path log = temporary.resolve("log");
    ProcessBuilder generate =
        new ProcessBuilder(CORPUS.resolve("generate").toString(), data.toString(), "0.004");
    generate.environment().put("CORPUS_CLASSPATH", System.getProperty("java.class.path"));
    int status = generate.redirectErrorStream(true).redirectOutput(log.toFile()).start().waitFor();
    assertEquals(0, status, read(log));
    return data;
  }

  private static void check(Path path, Path data) throws IOException {
    String text = read(path);
    Script script =
        Script.script(text)
            .stockScript(text.replace("IMPORT '$in/", "IMPORT '$in/stock-"))
            .allowingFewerWarnings();
    for (Path file : filesIn(data)) {
      String name = file.getFileName().toString();
      if (name.endsWith(".macro")) {
        String macros = read(file);
        script.file(name, macros);
        script.file("stock-" + name, macros.replace("PigS", "org.apache.pig.builtin.PigS"));
      } else {
        script.file(name, Files.readAllBytes(file));
      }
    }
    for (Matcher left = LEFT_TO_PIG.matcher(text); left.find(); ) {
      script.leftToPig(left.group(1), "");
    }
    Run run = (ORDER.matcher(text).find() ? script : script.inAnyOrder()).sameAsStock();
    assertFalse(run.recordsStored().stream().anyMatch(count -> count.endsWith(": 0")), "No rows");
    assertTrue(!text.contains("JOIN ") || run.counter("ROWS_JOINED") > 0, "Rust joined no rows");
  }

  private static String read(Path path) throws IOException {
    return new String(Files.readAllBytes(path), UTF_8).replace("$data", "$in");
  }

  private static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(Files::isRegularFile).sorted().collect(toList());
    }
  }
}
