package pigiron.it.storage;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static pigiron.it.harness.Script.script;

import java.util.Collections;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;

/** What the new options write, and what NewPigStorage refuses. */
class StoringTest {
  private static final String LOAD =
      "a = LOAD '$in/f' USING PigStorage('|', '-record=! -null=NULL') AS (id:int, text:chararray);";

  private static String store(String name, String storage) {
    return "STORE a INTO '$out/" + name + "' USING " + storage + ";";
  }

  private static void assertStored(Run run, String name, String bytes) {
    assertEquals(
        bytes,
        run.files().subMap(name + "/part", name + "/paru").values().stream().collect(joining()),
        name);
  }

  @Everywhere
  @ParameterizedTest
  @CsvSource({
    "PigStorage, true",
    "NewPigStorage, true",
    "PigStorage, false",
    "NewPigStorage, false"
  })
  void eachOptionWritesItsForm(String name, boolean planner) {
    Script script =
        script(
            LOAD,
            store("record", name + "('::', '-record=\\u0002 -header -schema')"),
            store("csv", name + "(',', '-csv -record=\\r\\n')"),
            store("escape", name + "(',', '-escape=\\\\ -null=\\\\N')"),
            store("latin", name + "('þ', '-charset=ISO-8859-1 -record=; -header=2')"),
            store("zip.gz", name + "(',', '-csv -header')"));
    Run run = Modes.planner(script, planner).file("f", "1|é,\n\"!2|NULL!3|!").succeeds();
    assertStored(run, "record", "id::text\0021::\303\251,\n\"\0022::\0023::\2");
    assertStored(run, "csv", "1,\"\303\251,\n\"\"\"\r\n2,\r\n3,\"\"\r\n");
    assertStored(run, "escape", "1,\303\251\\,\\n\"\n2,\\N\n3,\n");
    assertStored(run, "latin", ";id\376text;1\376\351,\n\";2\376;3\376;");
    assertStored(run, "zip.gz", "id,text\n1,\"\303\251,\n\"\"\"\n2,\n3,\"\"\n");
    assertEquals("id::text\2", run.files().get("record/.pig_header"));
    assertEquals(15, run.counter("ROWS_WRITTEN"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aValueThatWouldNotLoadBackIsRefused(boolean planner) {
    Modes.planner(script(LOAD, store("o", "NewPigStorage(',')")), planner)
        .file("f", "1|Unit 4\nElm Way!")
        .failsWith("Unit 4\\nElm Way", "-record", "-csv", "-escape");
  }

  @Test
  void pigStorageStoresSuchValuesAsStockDoes() {
    script(
            "a = LOAD '$in/f' USING PigStorage() AS (id:int, text:chararray);",
            "b = FOREACH a GENERATE id, CONCAT(text, '\\n,');",
            "STORE b INTO '$out' USING PigStorage(',');")
        .file("f", "1\ta,\2b\n")
        .sameAsStock();
  }

  @Test
  void aHeaderNeedsASchema() {
    Run run =
        script("a = LOAD '$in/f' USING PigStorage();", store("o", "PigStorage(',', '-header')"))
            .file("f", "1\ta\n")
            .failsWith("-header writes the aliases");
    assertEquals(Collections.emptyList(), run.jobs());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aStoredSchemaServesTheNewOptions(boolean planner) {
    Script script =
        script(
            LOAD,
            store("o", "NewPigStorage(';;', '-csv -header -schema')"),
            "exec;",
            "b = LOAD '$out/o' USING NewPigStorage(';;', '-csv -header -schema');",
            "c = FOREACH b GENERATE id + 1, SIZE(text);",
            "DUMP c;");
    Modes.planner(script, planner)
        .file("f", "1|a;;\nb!2|!3|NULL!")
        .prints("(2,5)", "(3,0)", "(4,)");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anyValueMakesTheRoundTrip(boolean planner) {
    Random random = new Random(planner ? 1 : 2);
    String[] pieces = {
      ",", ";", "\n", "\r", "\"", "\\", "\\N", "\2", "\0", "#", "é", "😀", "\uFEFF", " ", "n"
    };
    StringBuilder input = new StringBuilder();
    for (int id = 0; id < 2000; id++) {
      String text =
          random
              .ints(random.nextInt(6), 0, pieces.length)
              .mapToObj(i -> pieces[i])
              .collect(joining());
      input.append(id).append('|').append(id % 50 == 0 ? "NULL" : text).append('!');
    }
    String[] arguments = {
      "',', '-csv'",
      "';;', '-csv -record=## -header'",
      "',', '-escape=\\\\ -null=\\\\N'",
      "'é', '-escape=\\\\ -null=\\\\N -record=\\u0002'"
    };
    StringBuilder stores = new StringBuilder();
    StringBuilder loads = new StringBuilder();
    for (int i = 0; i < arguments.length; i++) {
      String storage = "NewPigStorage(" + arguments[i] + ")";
      stores.append(store("text" + i, storage)).append('\n');
      loads.append(
          String.format(
              "a = LOAD '$out/text%d' USING %s AS (id:int, text:chararray);%n", i, storage));
      loads.append(store("back" + i, "PigStorage('|', '-record=! -null=NULL')")).append('\n');
    }
    Run run =
        Modes.planner(script(LOAD, stores.toString(), loads.toString()), planner)
            .file("f", input.toString())
            .succeeds();
    for (int i = 0; i < arguments.length; i++) {
      assertEquals(
          Collections.singletonList(input.toString()), run.parts("back" + i), arguments[i]);
    }
  }
}
