package pigiron.it.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.harness.OwnJvm.assertHas;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pigiron.it.harness.Platform;

/** Runs bin/pigiron on an installation of this JVM's Pig. No call may change the user's files. */
class CommandTest {
  private static final String LOAD =
      "a = LOAD 'in' USING PigStorage(',') AS (k:int, name:chararray, x:double);";

  private final Path temporary;
  private final Path home;

  CommandTest(@TempDir Path temporary) throws IOException {
    this.temporary = temporary;
    home = temporary.resolve("home");
    write("in", "1,ann,0.5", "1,bo,1.5", "2,cy,2.5");
    write("out/part-m-00000", "9,old,9.5");
    String classPath =
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .filter(entry -> !new File(entry).equals(Platform.jar()))
            .collect(joining(File.pathSeparator));
    Path pig =
        write(
            "../pig/bin/pig",
            "#!/bin/sh",
            String.format(
                "exec '%s/bin/java' '%s' -cp '%s':\"$PIG_CLASSPATH\" org.apache.pig.Main \"$@\"",
                System.getProperty("java.home"),
                String.join("' '", ManagementFactory.getRuntimeMXBean().getInputArguments()),
                classPath));
    assertTrue(pig.toFile().setExecutable(true));
  }

  @Test
  void surveyRunsNothing() throws Exception {
    write("values", "FROM_FILE=`touch by-file`");
    write("inner", "rmf in", "sh touch by-inner", LOAD, "STORE a INTO 'inner-out';");
    write(
        "scripts/commands.pig",
        "%declare DAY `touch by-declare`",
        "rmf out",
        "fs -rm in",
        "sh touch by-sh",
        "mkdir made",
        "mv in moved",
        "cp in copied",
        "run inner",
        "exec inner",
        "explain -script inner -out explained",
        "STORE a INTO 'out/$DAY' USING PigStorage(',', '-overwrite true');",
        "DUMP a;");
    String macro = "DEFINE m() RETURNS a {\n%declare X `touch by-macro`\n$a = LOAD 'in';\n};";
    write("macros", macro);
    write("scripts/imports.pig", "IMPORT 'macros';", "a = m();", "STORE a INTO 'new';");
    write("scripts/macro.pig", macro, "a = m();", "STORE a INTO 'new';");
    write("scripts/broken.pig", "a = LOAD;");
    write(
        "scripts/order.pig",
        LOAD,
        "b = FOREACH (GROUP a BY k) {",
        "  any = LIMIT a 1; sorted = ORDER a BY name;",
        "  GENERATE FLATTEN(any), SUM(a.x), BagToString(sorted.name),",
        "    FLATTEN(a.name) AS one, FLATTEN(a.name) AS other; };",
        "STORE b INTO 'new';");
    write(
        "scripts/stream.pig",
        LOAD,
        "b = STREAM a THROUGH `touch by-stream`;",
        "STORE b INTO '$where';");
    write(
        "scripts/join.pig",
        LOAD,
        "b = LOAD 'out' USING PigStorage(',') AS (k:int, name);",
        "c = FOREACH (GROUP (JOIN a BY k, b BY k) BY b::name) GENERATE group, COUNT($1);",
        "STORE c INTO 'new';");
    assertHas(
        pigiron(1, "survey", "--json", "-m", "values", "scripts").replace('"', '\''),
        "broken.pig','error':'",
        "commands.pig','error':null",
        "'commandsNotRun':['rmf out','fs -rm in','sh touch by-sh','mkdir made','mv in moved',",
        "imports.pig','error':'a macro declares a parameter by a shell command'",
        "macro.pig','error':'a macro declares a parameter by a shell command'",
        "'firstLeftToPig':null,'jobs':{'stock':2,'pigiron':1},'dependsOnOrder':[]",
        "'dependsOnOrder':['nested LIMIT without ORDER (b)','last digits of a SUM or AVG (b)']",
        "{'operator':'STREAM','alias':'b','native':false,",
        "'where':'3'");
  }

  @Test
  void compareCatchesPlantedDifferences() throws Exception {
    write(
        "script.pig",
        "DEFINE Property InvokeForString('java.lang.System.getProperty', 'String');",
        "DEFINE publish(rows) RETURNS void {",
        "  STORE $rows INTO 'out' USING PigStorage(',', '-overwrite true'); };",
        "rmf out",
        LOAD,
        "publish(a);",
        "exec",
        "b = LOAD 'out/part*' USING PigStorage(',') AS (k:int, name:chararray, x:double);",
        "c = FOREACH b GENERATE *, (Property('java.class.path') MATCHES '.*pigiron.jar.*' ? 1 : 0) AS z;",
        "wrong = FOREACH c GENERATE k, (z == 1 AND k == 2 ? 'CY' : name),",
        "  (z == 1 AND name == 'bo' ? 1234567890.12 : 1234567890.13);",
        "STORE wrong INTO 'wrong';",
        "near = FOREACH c GENERATE (z == 1 ? x + 1e-15 : x), (z == 1 ? {(1),(2)} : {(2),(1)});",
        "STORE near INTO 'near.gz';",
        "turned = FOREACH c GENERATE FLATTEN((z == 1 ? {(1),(2)} : {(2),(1)}));",
        "STORE turned INTO 'turned' USING BinStorage();",
        "mv wrong published");
    assertHas(
        pigiron(1, "compare", "--scratch", temporary.toString(), "script.pig"),
        "/out: same files\n",
        "/wrong: DIFFERENT\n",
        "on stock: 2. The first:\n    1\tbo\t1.23456789013E9\n    2\tcy\t1.23456789013E9\n",
        "with Pigiron: 2. The first:\n    1\tbo\t1.23456789012E9\n    2\tCY\t1.23456789013E9\n",
        "/near.gz: same but for bag order or last digits (rows: 3)\n",
        "/turned: same rows, in other files or another order\n",
        "operators ran natively",
        "Not run: rmf out\nNot run: mv wrong published\n");
  }

  @ParameterizedTest
  @EnabledIfSystemProperty(named = "it.sweep", matches = "true")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "%declare DAY `touch made`~STORE a INTO '$DAY'; | Give the value with -p DAY=",
        "STORE a INTO '$where'; | $where has no value",
        "sh touch made~STORE a INTO 'new'; | a job follows",
        "STORE a INTO 'new';~fs -mv new out~DUMP a; | a job follows",
        "b = STREAM a THROUGH `touch made`;~STORE b INTO 'new'; | --trust STREAM",
        "b = MAPREDUCE 'in' STORE a INTO 'x' LOAD 'y' `in`;~STORE b INTO 'new'; | MAPREDUCE",
        "STORE a INTO 'new' USING org.apache.pig.piggybank.storage.MultiStorage('out', '0');"
            + " | --trust org.apache.pig.piggybank.storage.MultiStorage",
        "STORE a INTO 'new';~rmf new~STORE a INTO 'new'; | stores twice",
        "STORE a INTO 'out/1';~exec~b = LOAD 'out/*';~STORE b INTO 'new'; | may or may not read",
        "b = LOAD '../*';~STORE b INTO 'new'; | the scratch directory would lie in its input",
      })
  void compareRefuses(String statements, String reason) throws Exception {
    write("script.pig", LOAD, statements.replace('~', '\n'));
    assertHas(pigiron(3, "compare", "--scratch", temporary.toString(), "script.pig"), reason);
  }

  private Path write(String name, String... lines) throws IOException {
    Path file = home.resolve(name).normalize();
    Files.createDirectories(file.getParent());
    return Files.write(file, Arrays.asList(lines));
  }

  private String pigiron(int status, String... arguments) throws Exception {
    List<String> command = new ArrayList<>(Arrays.asList(arguments));
    command.add(0, System.getProperty("it.root") + "/bin/pigiron");
    command.addAll(Arrays.asList("-x", Platform.EXEC_TYPE, "-Dmapreduce.task.io.sort.mb=4"));
    Path printed = temporary.resolve("printed");
    ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
    builder.environment().put("PIG_HOME", temporary.resolve("pig").toString());
    builder.environment().put("TMPDIR", temporary.toString());
    Map<Path, String> before = files();
    Process process = builder.redirectErrorStream(true).redirectOutput(printed.toFile()).start();
    try {
      assertTrue(process.waitFor(10, MINUTES), "The command did not end");
    } finally {
      process.destroyForcibly();
    }
    assertEquals(before, files());
    assertEquals(status, process.exitValue(), read(printed));
    return read(printed);
  }

  private Map<Path, String> files() throws IOException {
    Map<Path, String> files = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(home)) {
      for (Path path : paths.toArray(Path[]::new)) {
        files.put(path, Files.isDirectory(path) ? "" : read(path));
      }
    }
    return files;
  }

  private static String read(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }
}
