package pigiron.it.harness;

import static java.util.Arrays.asList;
import static java.util.Collections.singleton;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.harness.Script.script;

import org.junit.jupiter.api.Test;

/** The harness must see what Pig did, and must notice a difference or a fallback. */
class HarnessTest {
  private static Script stockCopy() {
    return script("a = LOAD '$in/a' AS (id:int, name:chararray);", "STORE a INTO '$out';")
        .file("a", "1\tann\nx\tbo\n");
  }

  @Test
  @Everywhere
  void seesRowsCountsSchemaAndWarnings() {
    Run run = stockCopy().runStock();
    assertEquals(asList("1\tann", "\tbo"), run.rows(), run::log);
    assertEquals(singletonList("in/a: 2"), run.recordsRead());
    assertEquals(singletonList("out: 2"), run.recordsStored());
    assertEquals(singletonList("out: {id: int,name: chararray}"), run.storedSchemas());
    assertEquals(singleton("FIELD_DISCARDED_TYPE_CONVERSION_FAILED"), run.warnings());
  }

  @Test
  @Everywhere
  void seesWhatIsPrintedAfterAShuffle() {
    script(
            "a = LOAD '$in/a' AS (id:int);",
            "b = LOAD '$in/a' AS (id:int);",
            "c = JOIN a BY id, b BY id;",
            "DUMP c;")
        .file("a", "1\n")
        .withoutPlanner()
        .prints("(1,1)");
  }

  @Test
  @Everywhere
  void seesWhyATaskFailed() {
    script("a = LOAD '$in/a' AS (id:int);", "ASSERT a BY id > 1, 'small';", "STORE a INTO '$out';")
        .file("a", "1\n")
        .failsWith("Assertion violated: small");
  }

  @Test
  void noticesThatNothingRanNatively() {
    AssertionError error = assertThrows(AssertionError.class, stockCopy()::sameAsStock);
    assertTrue(error.toString().contains("The planner did not run"), error::toString);
  }

  @Test
  void noticesADifferentRow() {
    Script different = stockCopy().withoutPlanner().stockReplacing("id:int", "id:chararray");
    AssertionError error = assertThrows(AssertionError.class, different::sameAsStock);
    assertTrue(error.toString().contains("differs at line 2"), error::toString);
  }
}
