package pigiron.runtime;

import java.util.Locale;
import org.apache.commons.logging.LogFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.pig.PigWarning;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.PigHadoopLogger;
import org.apache.pig.tools.pigstats.PigStatusReporter;
import pigiron.bridge.Count;

/** Adds a stage's counts to the task's counters and to Pig's warnings. */
public final class TaskCounters {
  private TaskCounters() {}

  public static void add(Count count, long more) {
    PigStatusReporter reporter = PigStatusReporter.getInstance();
    if (count.isOurs()) {
      reporter.incrCounter(Count.GROUP, count.name(), more);
    } else if (count.isWarning() && PigHadoopLogger.getInstance().getAggregate()) {
      reporter.incrCounter(PigWarning.valueOf(count.name()), more);
    } else if (count.isWarning()) {
      LogFactory.getLog("pigiron").warn("pigiron: " + count + " " + more + " time(s)");
    }
  }

  /** Whether the current task runs on Tez, which keeps some counts elsewhere. */
  public static boolean isTez(Configuration conf) {
    return conf.get("exectype", "").toLowerCase(Locale.ROOT).startsWith("tez");
  }
}
