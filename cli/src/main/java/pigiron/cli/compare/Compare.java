package pigiron.cli.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.singletonList;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.pig.PigConfiguration;
import org.apache.pig.backend.hadoop.datastorage.ConfigurationUtil;
import org.apache.pig.impl.util.ObjectSerializer;
import org.apache.pig.impl.util.Utils;
import pigiron.cli.script.Request;
import pigiron.cli.script.Session;

/** {@code pigiron compare}, in two steps, which {@code bin/pigiron} gives a JVM each. */
public final class Compare {
  private static final int SAME = 0;
  private static final int DIFFERENT = 1;
  private static final int UNANSWERED = 2;
  private static final int REFUSED = 3;

  private final Request request;
  private final String script;

  /** A new directory, and the only one that this deletes. */
  private final Path scratch;

  private final FileSystem files;

  public Compare(Request request) throws IOException {
    this.request = request;
    script = request.one("script");
    String parent =
        request.has("scratch")
            ? request.one("scratch")
            : Utils.substituteVars(
                request.pig.getProperties().getProperty(PigConfiguration.PIG_TEMP_DIR, "/tmp"));
    scratch =
        new Path(
            new Locations(request.pig).qualified(parent),
            request.directory.getFileName() + "-outputs");
    files = scratch.getFileSystem(ConfigurationUtil.toConfiguration(request.pig.getProperties()));
  }

  public void runWithPigiron() throws IOException {
    if (!isAccepted(true)) {
      return;
    }
    // The outputs may be meant for fewer eyes than the directory above has.
    if (files.exists(scratch) || !FileSystem.mkdirs(files, scratch, new FsPermission("700"))) {
      request.answer(UNANSWERED, singletonList("Cannot make the directory " + scratch));
      return;
    }
    request.showProgress("Running " + script + " with Pigiron, into " + scratch);
    Files.write(
        request.directory.resolve("trial"), ObjectSerializer.serialize(run(true)).getBytes(UTF_8));
  }

  public void runOnStockAndReport() throws IOException {
    if (!isAccepted(false)) {
      files.delete(scratch, true);
      return;
    }
    request.showProgress("Running it on stock Pig");
    Trial stock = run(false);
    Trial ours =
        (Trial)
            ObjectSerializer.deserialize(
                new String(Files.readAllBytes(request.directory.resolve("trial")), UTF_8));
    List<String> report = new ArrayList<>();
    int status = judge(stock, ours, report);
    stock.skipped.forEach(command -> report.add("Not run: " + command));
    if (status == DIFFERENT || request.has("keep")) {
      report.add("The outputs are kept in " + scratch);
    } else {
      files.delete(scratch, true);
    }
    request.answer(status, report);
  }

  private int judge(Trial stock, Trial ours, List<String> report) {
    if (stock.failure != null) {
      report.add("The script fails on stock Pig: " + stock.failure);
      return UNANSWERED;
    } else if (ours.failure != null) {
      report.add("DIFFERENT: the script fails with Pigiron alone: " + ours.failure);
      return DIFFERENT;
    }
    request.showProgress("Comparing the outputs");
    List<Verdict> verdicts;
    try {
      verdicts = Session.isolated(() -> new Comparison(request, scratch).of(stock, ours));
    } catch (IOException e) {
      report.add("The outputs could not be compared: " + e.getMessage());
      return UNANSWERED;
    }
    verdicts.forEach(verdict -> report.addAll(verdict.describe()));
    report.add("");
    report.add(costs("Stock", stock));
    report.add(costs("Pigiron", ours));
    report.add(
        ours.nativeOperators == 0
            ? "Nothing ran natively; pigiron survey says why."
            : ours.nativeOperators + " of " + ours.operators + " operators ran natively.");
    return verdicts.stream().anyMatch(Verdict::isDifferent) ? DIFFERENT : SAME;
  }

  private String costs(String name, Trial trial) {
    return String.format(
            Locale.ROOT,
            "%-8s %7.1f s, %7.1f s of CPU, jobs: %d",
            name,
            trial.seconds,
            trial.cpuSeconds,
            trial.jobs)
        + (request.pig.getExecType().isLocal() ? "" : ", tasks: " + trial.tasks);
  }

  private boolean isAccepted(boolean hasPigiron) throws IOException {
    Trial trial = new Trial();
    read(hasPigiron, trial, true);
    if (trial.failure == null && !trial.outputs.isEmpty()) {
      return true;
    }
    String reason = trial.failure == null ? "it has no STORE or DUMP" : trial.failure;
    request.answer(
        REFUSED,
        singletonList("Refused " + script + (hasPigiron ? ": " : " on stock Pig: ") + reason));
    return false;
  }

  private Trial run(boolean hasPigiron) {
    OperatingSystemMXBean jvm =
        (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    long cpu = jvm.getProcessCpuTime();
    long start = System.nanoTime();
    Trial trial = new Trial();
    read(hasPigiron, trial, false);
    trial.seconds = (System.nanoTime() - start) / 1e9;
    if (request.pig.getExecType().isLocal()) {
      trial.cpuSeconds = (jvm.getProcessCpuTime() - cpu) / 1e9;
    }
    return trial;
  }

  private void read(boolean hasPigiron, Trial trial, boolean isDry) {
    String directory = scratch + (hasPigiron ? "/pigiron" : "/stock");
    try {
      Session.isolated(() -> {
        new Redirection(request, hasPigiron, directory, trial, isDry).read(script);
        return null;
      });
    } catch (IOException e) {
      trial.failure = e.getMessage();
    }
  }
}
