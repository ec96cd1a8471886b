package pigiron.runtime;

import org.apache.commons.logging.LogFactory;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.pig.PigWarning;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.PigHadoopLogger;
import org.apache.pig.tools.pigstats.PigStatusReporter;
import pigiron.internals.Internals;
import pigiron.settings.Count;

/** Adds a stage's counts to the task's counters and to Pig's warnings. */
public final class TaskCounters {
  private TaskCounters() {}

  public static void add(Count count, long more) {
    if (count.isExample()) {
      BadRecordExamples.offer(count.name(), more);
    } else if (count.isOurs()) {
      BadRecords.countIfFetching(count.name(), more);
      add(Count.GROUP, count.name(), more);
    } else if (count.isWarning() && PigHadoopLogger.getInstance().getAggregate()) {
      add(PigWarning.class.getName(), count.name(), more);
    } else if (count.isWarning()) {
      LogFactory.getLog("pigiron").warn("pigiron: " + count.name() + " " + more + " time(s)");
    }
  }

  /** Pig's own reporter is one for the whole JVM, and in local mode may be another job's. */
  public static void add(String group, String name, long more) {
    TaskAttemptContext task = Internals.currentMapReduceTask();
    Counter counter = task == null ? null : task.getCounter(group, name);
    if (counter == null) {
      PigStatusReporter.getInstance().incrCounter(group, name, more);
    } else {
      counter.increment(more);
    }
  }
}
