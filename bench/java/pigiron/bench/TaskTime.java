package pigiron.bench;

import org.apache.hadoop.mapred.Counters;
import org.apache.pig.PigRunner;
import org.apache.pig.tools.pigstats.JobStats;
import org.apache.pig.tools.pigstats.PigStats;

/** Runs Pig on a cluster, then prints how many tasks ran and the CPU time that they took. */
public final class TaskTime {
  private TaskTime() {}

  public static void main(String[] arguments) {
    PigStats stats = PigRunner.run(arguments, null);
    System.out.printf(
        "tasks %d cpu-milliseconds %d%n",
        sum(stats, "TOTAL_LAUNCHED_(MAPS|REDUCES|TASKS)"), sum(stats, "CPU_MILLISECONDS"));
    System.exit(stats.getReturnCode());
  }

  /** The engines give their counters much the same names, but in different groups. */
  @SuppressWarnings("deprecation") // Pig offers no other way that serves both engines.
  private static long sum(PigStats stats, String name) {
    long sum = 0;
    for (JobStats job : stats.getJobGraph()) {
      for (Counters.Group group : job.getHadoopCounters()) {
        for (Counters.Counter counter : group) {
          sum += counter.getName().matches(name) ? counter.getValue() : 0;
        }
      }
    }
    return sum;
  }
}
