package pigiron.it.planner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pigiron.it.harness.OwnJvm;
import pigiron.it.harness.Platform;

/** On Pig 0.16 the planner stays out, and the script runs all the same. */
class OldPigTest {
  @Test
  void oneLineSaysWhyNothingIsNative(@TempDir Path directory) throws Exception {
    Files.write(directory.resolve("a"), Arrays.asList("1||x", "2||y", "2||z"));
    Files.write(directory.resolve("b"), Arrays.asList("1\tone", "2\ttwo"));
    Files.write(
        directory.resolve("old.pig"),
        Arrays.asList(
            "REGISTER " + Platform.jar() + ";",
            "IMPORT 'pigiron.pig';",
            "DEFINE name pigiron.ReplicatedJoin('b', 'id:int, name:chararray', 'id');",
            "a = LOAD 'a' USING NewPigStorage('||') AS (id:int, letter:chararray);",
            "b = FOREACH (GROUP a BY id) GENERATE FLATTEN(name(group)), COUNT(a);",
            "STORE b INTO 'out' USING PigStorage(',', '-overwrite true');"));
    Path jars = Paths.get(System.getProperty("it.root"), "build/classpath/pig16.txt");

    String printed =
        new OwnJvm(directory)
            .withoutTheJar()
            .without(jar -> jar.getName().matches("(pig|jline)-\\d.*"))
            .withClassPath(new String(Files.readAllBytes(jars), UTF_8))
            .pig("-x", "local", "old.pig");

    assertEquals(
        Collections.singletonList(
            "nothing runs natively: this is Pig 0.16.0, and the planner needs 0.17 or later"),
        Arrays.stream(printed.split("\n"))
            .filter(line -> line.contains("pigiron: "))
            .map(line -> line.replaceFirst(".*pigiron: ", ""))
            .collect(toList()),
        printed);
    assertEquals(
        Arrays.asList("1,one,1", "2,two,2"),
        Files.readAllLines(directory.resolve("out/part-r-00000")));
  }
}
