package pigiron.it.harness;

import java.io.IOException;
import java.io.InterruptedIOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.LocalClientProtocolProvider;
import org.apache.hadoop.mapred.LocalJobRunner;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.security.Credentials;
import org.jspecify.annotations.Nullable;

/**
 * Hadoop's local runner, with each thread's jobs in turn. Stock Pig counts records and warnings
 * through one reporter for the whole JVM, so jobs that run side by side get each other's counts.
 */
public final class OneJobAtATime extends LocalClientProtocolProvider {
  /** Set for a script whose jobs are to run side by side after all. */
  static final String CONCURRENT = "it.jobs.concurrent";

  private static final ThreadLocal<JobID> LAST_JOB = new ThreadLocal<>();
  private static final ThreadLocal<LocalJobRunner> LAST_RUNNER = new ThreadLocal<>();

  @Override
  public @Nullable ClientProtocol create(Configuration conf) throws IOException {
    ClientProtocol usual = super.create(conf);
    if (usual == null || conf.getBoolean(CONCURRENT, false)) {
      return usual;
    }
    return new LocalJobRunner(conf) {
      @Override
      public JobStatus submitJob(JobID job, String directory, Credentials credentials)
          throws IOException {
        awaitLastJob();
        JobStatus status = super.submitJob(job, directory, credentials);
        LAST_JOB.set(job);
        LAST_RUNNER.set(this);
        return status;
      }
    };
  }

  private static void awaitLastJob() throws IOException {
    LocalJobRunner runner = LAST_RUNNER.get();
    try {
      while (runner != null && !runner.getJobStatus(LAST_JOB.get()).isJobComplete()) {
        Thread.sleep(10);
      }
    } catch (InterruptedException e) {
      throw new InterruptedIOException();
    }
  }
}
