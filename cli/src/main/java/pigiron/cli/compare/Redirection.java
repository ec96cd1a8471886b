package pigiron.cli.compare;

import static pigiron.cli.script.Plans.all;

import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.mapred.Counters;
import org.apache.pig.LoadFunc;
import org.apache.pig.backend.executionengine.ExecException;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.newplan.logical.relational.LOLoad;
import org.apache.pig.newplan.logical.relational.LONative;
import org.apache.pig.newplan.logical.relational.LOStore;
import org.apache.pig.newplan.logical.relational.LOStream;
import org.apache.pig.newplan.logical.relational.LogicalPlan;
import org.apache.pig.newplan.logical.relational.LogicalSchema;
import org.apache.pig.tools.pigstats.JobStats;
import org.apache.pig.tools.pigstats.PigStats;
import org.jspecify.annotations.Nullable;
import pigiron.cli.compare.Trial.Output;
import pigiron.cli.script.Request;
import pigiron.cli.script.Session;
import pigiron.translate.Report;

/**
 * Runs a script with its STOREs, and the LOADs of what they store, sent to a scratch directory.
 *
 * <p>Pig parses a script anew for each batch of STOREs, and takes the location of each LOAD and
 * STORE from a table that it filled the first time. So this reads the plan, changes the table and
 * parses again: Pig builds the redirected plan itself, and no storer is told the real location.
 */
final class Redirection extends Session {
  private final Trial trial;
  private final List<String> trusted;
  private final String scratch;

  /** A dry run launches nothing. It finds any reason to refuse before a job has been paid for. */
  private final boolean isDry;

  private @Nullable String skippedWriter;

  Redirection(Request request, boolean hasPigiron, String scratch, Trial trial, boolean isDry)
      throws IOException {
    super(request, hasPigiron);
    this.trial = trial;
    this.scratch = scratch;
    this.isDry = isDry;
    trusted = request.all("trust");
    pigContext.inExplain = isDry;
    if (hasPigiron) {
      Placements.countInto(trial);
    }
  }

  /** Is a class of its own because stock's JVM does not have {@link Report}. */
  private static final class Placements {
    static void countInto(Trial trial) {
      Report.LISTENER.set(placement -> {
        trial.operators++;
        trial.nativeOperators += placement.reason == null ? 1 : 0;
      });
    }
  }

  @Override
  protected void skipped(String command, boolean mayWrite) {
    trial.skipped.add(command);
    if (mayWrite) {
      skippedWriter = command;
    }
  }

  @Override
  protected String standIn(String parameter, String problem) throws FrontendException {
    throw new FrontendException(
        String.format("$%s %s. Give the value with -p %s=VALUE", parameter, problem, parameter));
  }

  @Override
  public void parseAndBuild() throws IOException {
    super.parseAndBuild();
    LogicalPlan plan = getCurrentDAG().getLogicalPlan();
    if (plan.size() == 0) {
      return;
    }
    checkRedirectable(plan);
    Locations locations = new Locations(pigContext);
    // A LOAD and a STORE of one location may part ways, and each has a string of its own.
    IdentityHashMap<String, String> moves = new IdentityHashMap<>();
    IdentityHashMap<Output, LOStore> batch = new IdentityHashMap<>();
    for (LOStore store : all(plan, LOStore.class)) {
      Output output = addOutput(store, locations);
      batch.put(output, store);
      moves.put(output.location, output.scratch);
    }
    for (LOLoad load : all(plan, LOLoad.class)) {
      String location = load.getFileSpec().getFileName();
      List<String> paths = new ArrayList<>();
      for (String path : LoadFunc.getPathStrings(location)) {
        paths.add(path.startsWith(scratch + "/") ? path : redirect(load, path, batch, locations));
      }
      if (!location.equals(String.join(",", paths))) {
        moves.put(location, String.join(",", paths));
      }
    }
    if (!isDry) {
      locationTable().replaceAll((operator, location) -> moves.getOrDefault(location, location));
      super.parseAndBuild();
    }
  }

  private void checkRedirectable(LogicalPlan plan) throws FrontendException {
    if (skippedWriter != null) {
      throw new FrontendException(
          "a job follows \"" + skippedWriter + "\", which cannot be redirected and may feed it");
    } else if (!all(plan, LONative.class).isEmpty()) {
      throw new FrontendException("a MAPREDUCE operator's job cannot be redirected");
    } else if (!all(plan, LOStream.class).isEmpty() && !trusted.contains("STREAM")) {
      throw new FrontendException(
          "the command of a STREAM may write anywhere. If you know that it does not, add --trust"
              + " STREAM");
    }
  }

  private Output addOutput(LOStore store, Locations locations) throws FrontendException {
    String loader = Storers.loader(store, trusted);
    String location = store.getFileSpec().getFileName();
    for (Output earlier : trial.outputs) {
      if ("".equals(locations.remainder(location, earlier.location))) {
        throw new FrontendException("it stores twice into " + location);
      }
    }
    // PigStorage compresses if its location ends so.
    String suffix = location.replaceFirst("(?s)^.*?(\\.gz|\\.bz2?)?$", "$1");
    LogicalSchema schema = store.getSchema();
    Output output =
        new Output(
            location,
            scratch + "/" + (trial.outputs.size() + 1) + suffix,
            loader,
            schema == null || schema.toString(false).contains(":bag"));
    trial.outputs.add(output);
    return output;
  }

  /** Where a LOAD is to read one of its paths. {@code batch} has the STOREs that are yet to run. */
  private String redirect(
      LOLoad load, String path, IdentityHashMap<Output, LOStore> batch, Locations locations)
      throws FrontendException {
    if (locations.mayOverlap(path, scratch)) {
      throw new FrontendException(
          "the scratch directory would lie in its input " + path + ". Choose one with --scratch");
    }
    String redirected = path;
    for (Output output : trial.outputs) {
      LOStore pending = batch.get(output);
      if (!locations.mayOverlap(path, output.location)
          || (pending != null && pending.getPlan().pathExists(load, pending))) {
        continue;
      }
      // Within a batch, Pig has a LOAD wait for a STORE only if the two are spelt alike.
      boolean isStoredFirst =
          pending == null || output.location.equals(load.getFileSpec().getFileName());
      String remainder = locations.remainder(path, output.location);
      if (remainder == null || !isStoredFirst || !redirected.equals(path)) {
        throw new FrontendException(
            "its LOAD of " + path + " may or may not read what it stores into " + output.location);
      }
      redirected = output.scratch + remainder;
    }
    return redirected;
  }

  @SuppressWarnings("unchecked")
  private Map<String, String> locationTable() throws IOException {
    try {
      return (Map<String, String>) field(Graph.class, "fileNameMap").get(getCurrentDAG());
    } catch (ReflectiveOperationException e) {
      throw new IOException("the STOREs of this version of Pig cannot be redirected", e);
    }
  }

  @Override
  protected PigStats launchPlan(LogicalPlan plan, String name)
      throws ExecException, FrontendException {
    if (isDry) {
      return PigStats.get();
    }
    // Every job starts here, so this check holds whatever became of the redirection.
    for (LOStore store : all(plan, LOStore.class)) {
      String location = store.getFileSpec().getFileName();
      if (!store.isTmpStore() && !location.startsWith(scratch + "/")) {
        throw new FrontendException("the STORE into " + location + " was not redirected");
      }
    }
    PigStats stats = super.launchPlan(plan, name);
    if (!stats.isSuccessful()) {
      throw new FrontendException("a job failed");
    }
    for (JobStats job : stats.getJobGraph()) {
      trial.jobs++;
      trial.tasks += sum(job, "TOTAL_LAUNCHED_(MAPS|REDUCES|TASKS)");
      trial.cpuSeconds += sum(job, "CPU_MILLISECONDS") / 1e3;
    }
    return stats;
  }

  /** The engines give their counters much the same names, but in different groups. */
  @SuppressWarnings("deprecation") // Pig offers no other way that serves both engines.
  private static long sum(JobStats job, String name) {
    long sum = 0;
    Counters counters = job.getHadoopCounters();
    for (Counters.Group group : counters == null ? new Counters() : counters) {
      for (Counters.Counter counter : group) {
        sum += counter.getName().matches(name) ? counter.getValue() : 0;
      }
    }
    return sum;
  }
}
