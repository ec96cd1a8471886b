package pigiron.it.harness;

import static java.util.Arrays.asList;
import static java.util.Collections.singleton;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.harness.Script.script;

import java.util.List;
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

  @Test
  void noticesAnotherOrderUnlessToldNotTo() {
    Script reversed =
        script("a = LOAD '$in/a' AS (k:int, v);", "STORE a INTO '$out';")
            .file("a", "1\tx\n1\ty\n2\tz\n")
            .file("ties", "1\ty\n1\tx\n2\tz\n")
            .stockScript("a = LOAD '$in/ties' AS (k:int, v);", "STORE a INTO '$out';")
            .withoutPlanner();
    AssertionError error = assertThrows(AssertionError.class, reversed::sameAsStock);
    assertTrue(error.toString().contains("differs at line 1"), error::toString);
    reversed.inKeyOrder(0).sameAsStock();
  }

  @Test
  void keyOrderLeavesOnlyTiesFree() {
    RowOrder order = RowOrder.byKey("|", 1);
    List<String> expected = order.normalised(asList("a|2", "b|2", "c|1"));
    assertEquals(expected, order.normalised(asList("b|2", "a|2", "c|1")));
    assertNotEquals(expected, order.normalised(asList("a|2", "c|1", "b|2")));
    assertNotEquals(expected, order.normalised(asList("a|2", "a|2", "c|1")));
    assertEquals(
        asList("(a,2)", "(b,2)", "(a,1)"), order.normalisedDump(asList("(b,2)", "(a,2)", "(a,1)")));
  }

  @Test
  void noticesAnyOperatorLeftToPigForAReasonNotGiven() {
    List<String> decisions =
        Run.decisionsIn(
            "INFO pigiron: GROUP g: native (shuffle)\nINFO pigiron: FOREACH x: left to Pig: a UDF\n"
                + "INFO pigiron: 1 of 2 operators run natively\n");
    assertEquals(2, decisions.size());
    NativeProof proof = new NativeProof();
    assertThrows(AssertionError.class, () -> proof.checkDecisions(decisions));
    proof.expectLeftToPig("FOREACH x", "UDF");
    proof.checkDecisions(decisions);
    decisions.add("FOREACH x: left to Pig: it flattens");
    assertThrows(AssertionError.class, () -> proof.checkDecisions(decisions));
  }
}
