package pigiron.runtime;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.pig.backend.executionengine.ExecException;
import org.apache.pig.backend.hadoop.datastorage.ConfigurationUtil;
import org.apache.pig.impl.PigContext;
import org.apache.pig.impl.io.FileLocalizer;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.tools.pigstats.JobStats;
import org.apache.pig.tools.pigstats.PigStats;
import org.jspecify.annotations.Nullable;
import pigiron.settings.Count;

/** Ends a run that met short rows or bad values with one line on the client. */
public final class BadRecords {
  private static final Log LOG = LogFactory.getLog("pigiron");
  private static final String SHORT_ROWS = "SHORT_ROWS";
  private static final String BAD_VALUES = "BAD_VALUES";

  /** The counts of the run that this thread has launched. Pig keeps none when it fetches rows. */
  private static final ThreadLocal<Map<String, Long>> COUNTS = new ThreadLocal<>();

  /** Runs a script's jobs. */
  public interface Launch {
    PigStats run() throws FrontendException, ExecException;
  }

  private BadRecords() {}

  public static PigStats reportAfter(PigContext pig, Launch launch)
      throws FrontendException, ExecException {
    Path examples = examplesDirectory(pig);
    if (examples != null) {
      pig.getProperties().setProperty(BadRecordExamples.DIRECTORY, examples.toString());
    }
    Map<String, Long> counts = new HashMap<>();
    COUNTS.set(counts);
    try {
      PigStats stats = launch.run();
      addCounters(stats, counts);
      report(counts, examples, pig);
      return stats;
    } finally {
      COUNTS.remove();
      pig.getProperties().remove(BadRecordExamples.DIRECTORY);
    }
  }

  /** A job's tasks have threads of their own, so only a fetch counts on the launching thread. */
  static void countIfFetching(String name, long more) {
    Map<String, Long> counts = COUNTS.get();
    if (counts != null) {
      counts.merge(name, more, Long::sum);
    }
  }

  /** It is made only when a task has an example, and Pig deletes it with its other files. */
  private static @Nullable Path examplesDirectory(PigContext pig) {
    try {
      return FileLocalizer.getTemporaryPath(pig);
    } catch (IOException e) {
      LOG.debug("pigiron: there is no temporary directory for bad records", e);
      return null;
    }
  }

  @SuppressWarnings("deprecation") // Pig offers no other way to a job's counters on both engines.
  private static void addCounters(PigStats stats, Map<String, Long> counts) {
    if (stats == null) {
      return;
    }
    for (JobStats job : stats.getJobGraph()) {
      org.apache.hadoop.mapred.Counters counters = job.getHadoopCounters();
      if (counters != null && counters.getGroupNames().contains(Count.GROUP)) {
        for (Counter counter : counters.getGroup(Count.GROUP)) {
          counts.merge(counter.getName(), counter.getValue(), Long::sum);
        }
      }
    }
  }

  private static void report(Map<String, Long> counts, @Nullable Path examples, PigContext pig) {
    List<String> kinds = new ArrayList<>();
    addKind(kinds, counts.getOrDefault(SHORT_ROWS, 0L), "short row");
    addKind(kinds, counts.getOrDefault(BAD_VALUES, 0L), "bad value");
    if (kinds.isEmpty()) {
      return;
    }
    String first = null;
    try {
      if (examples != null) {
        first =
            BadRecordExamples.first(
                examples, ConfigurationUtil.toConfiguration(pig.getProperties()));
      }
    } catch (IOException e) {
      LOG.debug("pigiron: the first bad record cannot be read", e);
    }
    LOG.warn(
        "pigiron: the tasks read "
            + String.join(" and ", kinds)
            + (first == null ? ". Their stderr shows some" : ". The first: " + first));
  }

  private static void addKind(List<String> kinds, long count, String kind) {
    if (count > 0) {
      kinds.add(count + " " + kind + (count == 1 ? "" : "s"));
    }
  }
}
