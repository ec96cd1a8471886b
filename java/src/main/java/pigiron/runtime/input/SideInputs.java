package pigiron.runtime.input;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.pig.tools.pigstats.InputStats;
import org.apache.pig.tools.pigstats.JobStats;
import org.apache.pig.tools.pigstats.OutputStats;
import org.apache.pig.tools.pigstats.PigProgressNotificationListener;
import org.apache.pig.tools.pigstats.ScriptState;
import pigiron.internals.Internals;
import pigiron.runtime.TaskCounters;

/** Lists in Pig's summary the files that stages read by themselves, of which Pig knows nothing. */
public final class SideInputs implements PigProgressNotificationListener {
  private static final String GROUP = "pigiron-side-inputs";

  /** Each task adds its rows and this, so that one counter gives both the total and the readers. */
  private static final long ONE_READER = 1L << 42;

  /** A job may have only 120 counters. */
  private static final int MOST_COUNTERS = 24;

  private final Map<String, String> locations = new LinkedHashMap<>();

  /** Has the rows of a LOAD counted, if each task that reads it reads it whole. */
  public void watch(Load load) {
    if (locations.size() < MOST_COUNTERS) {
      load.counter = "input-" + locations.size();
      locations.put(load.counter, load.location);
    }
  }

  /** Takes the place of an earlier script's listener. */
  public void listen() {
    ScriptState.get().getAllListeners().removeIf(listener -> listener instanceof SideInputs);
    ScriptState.get().registerListener(this);
  }

  /** A task that took over an earlier one's blocks has read nothing. */
  public static void count(Load load, long rows, boolean isRecalled) {
    if (load.counter != null && (rows > 0 || !isRecalled)) {
      TaskCounters.add(GROUP, load.counter, ONE_READER + rows);
    }
  }

  @Override
  @SuppressWarnings("deprecation") // Pig offers no other way to a job's counters on both engines.
  public void jobFinishedNotification(String script, JobStats job) {
    org.apache.hadoop.mapred.Counters counters = job.getHadoopCounters();
    if (counters == null) {
      return;
    }
    for (Counter counter : counters.getGroup(GROUP)) {
      String location = locations.remove(counter.getName());
      if (location != null) {
        long rows = counter.getValue() % ONE_READER / (counter.getValue() / ONE_READER);
        Internals.addInput(job, new InputStats(location, -1, rows, true));
      }
    }
  }

  @Override
  public void initialPlanNotification(
      String script, org.apache.pig.impl.plan.OperatorPlan<?> plan) {}

  @Override
  public void launchStartedNotification(String script, int jobs) {}

  @Override
  public void jobsSubmittedNotification(String script, int jobs) {}

  @Override
  public void jobStartedNotification(String script, String job) {}

  @Override
  public void jobFailedNotification(String script, JobStats job) {}

  @Override
  public void outputCompletedNotification(String script, OutputStats output) {}

  @Override
  public void progressUpdatedNotification(String script, int progress) {}

  @Override
  public void launchCompletedNotification(String script, int succeeded) {}
}
