package pigiron.it.loaders;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.harness.Bytes.raw;
import static pigiron.it.harness.Script.script;
import static pigiron.it.joins.Tables.rows;
import static pigiron.it.loaders.Loaders.name;

import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POStore;
import org.junit.jupiter.api.Test;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.Run;

/** TextLoader, PigStorage by its full name, and subclasses of both. */
class TextLoadersTest {
  private static final String IMPORT = "IMPORT 'pigiron.pig';";
  private static final String PIPES = "1|2,5|a\n2||\nx|7\n\n4|1,25|d|more\n";

  @Test
  @Everywhere
  void aScriptThatNamesNoneOfOurClassesNeedsOnlyTheImport() {
    Run run =
        script(
                IMPORT,
                "a = LOAD '$in/a' AS (k:int, v:long);",
                "b = LOAD '$in/b' USING "
                    + name(Loaders.Pipes.class)
                    + "('') AS (k:int, x, s:chararray);",
                "j = FOREACH (JOIN a BY k, b BY k USING 'replicated') GENERATE v, s;",
                "STORE j INTO '$out' USING org.apache.pig.builtin.PigStorage(',');")
            .file("a", "1\t10\n2\t20\n4\t40\n")
            .file("b", PIPES)
            .sameAsStock();
    // To a thread whose class loader has lost the jar, a bare name would mean stock's storer.
    POStore store = run.jobs().get(0).getOutputs().get(0).getPOStore();
    assertEquals("pigiron.storage.PigStorage", store.getSFile().getFuncSpec().getClassName());
  }

  @Test
  void textLoaderAloneBringsThePlannerIn() {
    script(
            "typed = LOAD '$in/a' USING TextLoader() AS (line:chararray, missing);",
            "bare = LOAD '$in/a' USING TextLoader();",
            "lengths = LOAD '$in/a' USING " + name(Loaders.Lengths.class) + "() AS (n:int);",
            "x = FOREACH typed GENERATE line, SIZE(line), (line IS NULL ? 1 : 0), missing;",
            "y = FOREACH bare GENERATE SIZE(\\$0), \\$1;",
            "STORE x INTO '$out/typed';",
            "STORE y INTO '$out/fields';",
            "STORE bare INTO '$out/bare';",
            "STORE lengths INTO '$out/lengths';")
        .file("a", raw("\357\273\277one\ttwo\n\ncaf\303\251\r\nbad\377\rctrl\2B\nlast"))
        .sameAsStock();
  }

  @Test
  void aSubclassesCasterSeesOnlyTheValuesInUse() {
    Run run =
        script(
                IMPORT,
                "a = LOAD '$in/a' USING " + name(Loaders.DecimalCommas.class) + "()",
                "  AS (k:int, price:double, s:chararray, t:datetime);",
                "b = FOREACH (FILTER a BY k % 10 == 0) GENERATE price * 2, s, t;",
                "STORE b INTO '$out';")
            .file("a", rows(100, i -> i + "|" + i + ",25|s|" + i))
            .sameAsStock();
    // In each of ten rows, the JVM casts two values and may print the datetime.
    long asked = run.counter("JVM_VALUES");
    assertTrue(asked >= 20 && asked <= 30, "The JVM computed " + asked + " values");
  }

  @Test
  void aSubclassKeepsItsTagAndItsStoredSchema() {
    script(
            IMPORT,
            "a = LOAD '$in/a' USING " + name(Loaders.Pipes.class) + "('-tagFile');",
            "b = LOAD '$in/a' USING " + name(Loaders.Pipes.class) + "('') AS (k:int, x);",
            "STORE a INTO '$out/tagged';",
            "STORE b INTO '$out/stored' USING PigStorage('|', '-schema');",
            "EXEC;",
            "c = LOAD '$out/stored' USING " + name(Loaders.Pipes.class) + "('');",
            "d = FOREACH c GENERATE k + 1;",
            "STORE d INTO '$out/loaded';")
        .file("a", PIPES)
        .sameAsStock();
  }

  @Test
  void aSubclassThatChangesTheReadingDoesItItself() {
    script(
            IMPORT,
            "a = LOAD '$in/a' USING " + name(Loaders.Uncommented.class) + "();",
            "b = LOAD '$in/a' USING " + name(Loaders.StillNoNulls.class) + "();",
            "c = LOAD '$in/a' USING " + name(Loaders.Typed.class) + "();",
            "u = UNION a, b, c;",
            "sizes = FOREACH u GENERATE SIZE(\\$0);",
            "STORE sizes INTO '$out';")
        .file("a", "#one\n\tx\n007\n")
        .leftToPig("LOAD a", "has its own getNext")
        .leftToPig("LOAD b", "has its own readField")
        .leftToPig("LOAD c", "sets PigStorage's field schema")
        .leftToPig("UNION", "which Pig runs")
        .leftToPig("FOREACH", "which Pig runs")
        .leftToPig("STORE", "which Pig runs")
        .inAnyOrder()
        .sameAsStock();
  }
}
