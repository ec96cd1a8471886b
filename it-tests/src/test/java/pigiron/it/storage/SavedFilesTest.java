package pigiron.it.storage;

import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.harness.Bytes.compressed;
import static pigiron.it.harness.Script.script;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.OnCluster;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;

/** Files as people save them, and what the client says of those that do not fit the schema. */
class SavedFilesTest {
  private static final String SHEETS =
      "a = LOAD '$in' USING NewPigStorage(',', '-csv -header') AS (id:int, name, amount:double);";
  private static final String COPY = "STORE a INTO '$out' USING PigStorage('|');";

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void untidyFilesGiveTheCleanRows(boolean planner) {
    new Readings()
        .add("blank", "NewPigStorage(',')", "\n1,a,z\n  \n,b,\n\n", "1|a|z", "NULL|b")
        .add("separator", "PigStorage(',', '-header')", "sep=,\na,b,c\n1,a,z\n", "1|a|z")
        .add("quote", "PigStorage(',', '-quote=\\'')", "1,'oak, red',3\n", "1|oak, red|3")
        .add(
            "spark",
            "NewPigStorage(',', '-quoteescape=\\\\')",
            "1,\"a \\\"b\\\", c\",3\n2,D:\\temp\\new,4\n",
            "1|a \"b\", c|3",
            "2|D:\\temp\\new|4")
        .check(planner, 5);
  }

  @Everywhere
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void filesWhoseColumnsAreInAnotherOrderAreBothNamed(boolean planner) {
    Modes.planner(script(SHEETS, COPY), planner)
        .file("a", "")
        .file("a2", "\n")
        .file("b.gz", compressed(".gz", "id,name,amount\n1,oak,2\n"))
        .file("c", "ID,Amount,Name\n2,3,ash\n")
        .failsWith("in/c, at offset 0", "'amount' in column 2", "in/b.gz has it in column 3");
  }

  @Test
  void aFileWithoutTheHeaderDoesNotLoseItsFirstRow() {
    script(SHEETS, COPY)
        .file("a", "id,name,amount\n1,oak,2\n")
        .file("b", "2,ash,3\n3,elm,4\n")
        .failsWith("in/b, at offset 0", "looks like a row", "in/a starts with a header");
  }

  @Test
  void aSchemaInAnotherOrderThanTheHeaderIsWarnedOf() {
    String log =
        script(SHEETS, COPY).file("a", "Amount,name,id\n2,oak,1\n").stores("2|oak|1.0").log();
    assertTrue(
        log.matches("(?s).*'id' in column 1, but the header of \\S*in/a has it in column 3.*"),
        log);
  }

  @Everywhere
  @OnCluster
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theClientTellsOfTheFirstBadRecordOfAllTasks(boolean planner) {
    Script script =
        script(SHEETS, COPY)
            .file("a", "id,name,amount\n1,oak,2\n")
            .file("b", "id,name,amount\n2,ash,3\n3,café\n4,elm,x\n")
            .file("c", "id,name,amount\n5\n6,the longest file comes first,?\n")
            .set("pig.splitCombination", false);
    // Where Pig runs the LOAD, it also converts the values.
    String counts = planner ? "2 short rows and 2 bad values" : "2 short rows";
    assertEquals(
        Collections.singletonList(
            counts
                + ". The first: 2 fields where the schema has 3 in the record at offset 23 of in/b:"
                + " '3,café'"),
        summaries(Modes.planner(script, planner).succeeds()));
  }

  @Test
  void eachRunHasItsOwnLineAndACleanOneHasNone() {
    Run run =
        script(
                "a = LOAD '$in/a' USING PigStorage() AS (i:int, j:int);",
                "STORE a INTO '$out/a';",
                "EXEC;",
                "b = LOAD '$in/b' USING PigStorage() AS (i:int, j:int);",
                "STORE b INTO '$out/b';")
            .file("a", "1\t2\n3\tx\ny\t4\n")
            .file("b", "1\t2\n")
            .partlyNative()
            .succeeds();
    assertEquals(
        Collections.singletonList(
            "2 bad values. The first: 'x' is no int and becomes null in the record at offset 4 of"
                + " in/a: '3\\tx'"),
        summaries(run));
  }

  private static List<String> summaries(Run run) {
    return Arrays.stream(run.log().split("\n"))
        .filter(line -> line.contains("pigiron: the tasks read "))
        .map(line -> line.replaceFirst(".*the tasks read ", "").replaceFirst("\\S*/in/", "in/"))
        .collect(toList());
  }
}
