package pigiron.it.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.harness.Bytes.compressed;
import static pigiron.it.harness.Bytes.raw;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pigiron.it.harness.OwnJvm;

/** LoaderInputFormat in plain MapReduce, and what shows only in a JVM's own output. */
class OutsidePigTest {
  private final Path directory;

  OutsidePigTest(@TempDir Path directory) {
    this.directory = directory;
  }

  private String write(String name, byte[] content) throws IOException {
    return Files.write(directory.resolve(name), content).toString();
  }

  private String read(String name) throws IOException {
    return new String(Files.readAllBytes(directory.resolve(name)), UTF_8);
  }

  @ParameterizedTest
  @CsvSource({"f, 2", "f, 100", "f.gz, 2"})
  void recordsComeWithTheirOffsets(String name, String splitSize) throws Exception {
    String text = "a\1\1\1b\n\1\1\1\1c";
    String in = write(name, name.endsWith(".gz") ? compressed(".gz", text) : raw(text));
    CopyJob.main(in, directory + "/out", splitSize, "\1\1");
    assertEquals("0\ta\n3\t\1b\n\n8\t\n10\tc\n", read("out/part-r-00000"));
  }

  @Test
  void theInputFormatNeedsNoPig() throws Exception {
    OwnJvm withoutPig =
        new OwnJvm(directory).without(jar -> jar.getName().matches("pig(gybank)?-.*\\.jar"));
    String in = write("f", raw("up\ndown\2flat\2"));
    String printed = withoutPig.run(CopyJob.class.getName(), in, directory + "/out", "5");
    assertTrue(printed.contains("ROWS_READ=2"), printed);
    assertEquals("0\tup\ndown\n8\tflat\n", read("out/part-r-00000"));
  }

  @Test
  void theTaskLogShowsTheFirstFewBadRecords() throws Exception {
    String in =
        write("f", raw("1,1\n2\n3,3,3\n" + String.join("", Collections.nCopies(99, "x,4\n"))));
    String script =
        "a = LOAD 'f' USING PigStorage(',') AS (i:int, j:int); STORE a INTO 'out' USING"
            + " PigStorage();";
    String printed = new OwnJvm(directory).pig("-x", "local", "-e", script);
    for (String line :
        Arrays.asList(
            "1 field where the schema has 2 in the record at offset 4",
            "3 fields where the schema has 2 in the record at offset 6",
            "'x' is no int and becomes null in the record at offset 12")) {
      assertTrue(printed.contains(line + " of file:" + in), printed);
    }
    assertTrue(printed.split("is no int", -1).length < 20, printed);
  }
}
