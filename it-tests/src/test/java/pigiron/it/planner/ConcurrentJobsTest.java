package pigiron.it.planner;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static pigiron.it.joins.Tables.overTables;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.CountDownLatch;
import org.apache.pig.FilterFunc;
import org.apache.pig.data.Tuple;
import org.junit.jupiter.api.Test;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;

/** Independent jobs that local mode runs side by side share the library and its memory. */
class ConcurrentJobsTest {
  private static volatile CountDownLatch absentJobs = new CountDownLatch(0);

  @Test
  void twoJobsWithOpenJoinsGiveStocksParts() {
    Script script =
        overTables(
            "DEFINE meet " + Meet.class.getName().replace("$", "\\$") + ";",
            "again = LOAD '$in/c' USING PigStorage() AS (k:long, z:chararray);",
            "ac = JOIN a BY k, c BY k USING 'replicated';",
            "bc = JOIN b BY k, again BY k USING 'replicated';",
            "outA = FILTER ac BY meet(x, z);",
            "outB = FILTER bc BY meet(y, z);");
    Run stock = script.runStock();
    absentJobs = new CountDownLatch(2);
    // Such jobs mix up their counters, which the proof of native execution reads.
    Run run = script.withConcurrentJobs().readingNoRows().succeeds();
    assertEquals(0, absentJobs.getCount());
    assertEquals(stock.files(), run.files());
  }

  /** Keeps every row, but holds its job at the first until the other job is there too. */
  public static final class Meet extends FilterFunc {
    private boolean hasArrived;

    @Override
    public Boolean exec(Tuple row) throws IOException {
      if (!hasArrived) {
        hasArrived = true;
        absentJobs.countDown();
      }
      try {
        if (!absentJobs.await(60, SECONDS)) {
          throw new IOException("The other job did not run at the same time");
        }
      } catch (InterruptedException e) {
        throw new InterruptedIOException();
      }
      return true;
    }
  }
}
