package pigiron.it.planner;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.harness.Script.script;
import static pigiron.it.joins.Tables.overTables;
import static pigiron.it.joins.Tables.rows;

import java.io.IOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Properties;
import org.apache.pig.PigServer;
import org.apache.pig.data.Tuple;
import org.apache.pig.tools.pigstats.ScriptState;
import org.junit.jupiter.api.Test;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.Platform;
import pigiron.it.harness.Run;

/** The ways of asking Pig for something other than a STORE. */
class FrontEndsTest {
  private static final String JOIN = "j = JOIN a BY k, b BY k USING 'replicated';";

  private static int countJoined(PigServer server, Object directory) throws IOException {
    server.registerQuery("l = LOAD '" + directory + "/in/c' USING PigStorage() AS (k:int, z);");
    server.registerQuery("r = FOREACH l GENERATE z;");
    server.registerQuery("both = JOIN l BY z, r BY z;");
    int count = 0;
    for (Iterator<Tuple> joined = server.openIterator("both"); joined.hasNext(); count++) {
      Tuple row = joined.next();
      assertEquals(row.get(1), row.get(2));
    }
    return count;
  }

  @Test
  void describeAndDumpAreAsStocks() {
    overTables(JOIN, "DESCRIBE j;", "DUMP j;").sameAsStock();
  }

  @Test
  @Everywhere
  void explainShowsTheStages() {
    Run run =
        overTables(JOIN, "k = JOIN j BY x FULL, c BY k;", "EXPLAIN k;").withoutPlanner().succeeds();
    for (String stage :
        Arrays.asList("scan a > replicated join [scan b] > shuffle", "shuffle join [")) {
      assertTrue(run.printed().contains(stage), run.printed());
    }
  }

  @Test
  void illustrateShowsRows() {
    Run run = overTables("j = JOIN a BY k, b BY k;", "ILLUSTRATE j;").withoutPlanner().succeeds();
    assertTrue(run.printed().contains("b::y:double"), run.printed());
  }

  private static PigServer strictServer() throws IOException {
    Properties settings = Platform.pigProperties();
    settings.setProperty("pigiron.strict", "true");
    return new PigServer(Platform.EXEC_TYPE, settings);
  }

  @Test
  @Everywhere
  void aThreadsSecondPigServerIsNativeAndKeepsTheThreadsScriptState() {
    Run run =
        script("")
            .file("c", rows(12, i -> i + "\tz" + i))
            .then((server, directory) -> {
              server.registerQuery("first = LOAD 'c' USING PigStorage();");
              ScriptState state = ScriptState.get();
              PigServer second = strictServer();
              strictServer();
              assertSame(state, ScriptState.get());
              assertEquals(12, countJoined(second, directory));
            })
            .joinedBy("both", "shuffle")
            .withoutPlanner()
            .succeeds();
    assertFalse(run.log().contains("nothing runs natively"), run.log());
  }
}
