package pigiron.cli.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.pig.backend.executionengine.ExecJob;
import org.apache.pig.backend.hadoop.datastorage.ConfigurationUtil;
import org.apache.pig.data.Tuple;
import org.apache.pig.impl.io.FileLocalizer;
import org.apache.pig.impl.io.InterStorage;
import org.apache.pig.tools.pigstats.PigStats;
import pigiron.cli.compare.Trial.Output;
import pigiron.cli.script.Request;
import pigiron.cli.script.Session;

/**
 * Compares the outputs of two trials by jobs on stock Pig: first their files, which needs no
 * shuffle of rows, and then the rows of the outputs whose files differ.
 */
final class Comparison extends Session {
  private static final int MOST_TASKS = 100;
  private static final long BYTES_PER_TASK = 1L << 30;

  private final Path scratch;
  private final Configuration conf;
  private final FileSystem files;

  /** A line for each two files that may be the same: the output's number and both paths. */
  private final StringBuilder pairs = new StringBuilder();

  private long pairedBytes;

  Comparison(Request request, Path scratch) throws IOException {
    super(request, false);
    this.scratch = scratch;
    conf = ConfigurationUtil.toConfiguration(pigContext.getProperties());
    files = scratch.getFileSystem(conf);
    setJobName("pigiron compare");
    // Otherwise a carriage return would also end a row, and be lost.
    fix("textinputformat.record.delimiter", "\n");
  }

  @Override
  protected void skipped(String command, boolean mayWrite) {
    throw new IllegalStateException("The comparison has no command " + command);
  }

  @Override
  protected String standIn(String parameter, String problem) {
    throw new IllegalStateException(parameter + " " + problem);
  }

  List<Verdict> of(Trial stock, Trial ours) throws IOException {
    try {
      List<Verdict> verdicts = new ArrayList<>();
      for (int i = 0; i < stock.outputs.size(); i++) {
        verdicts.add(pairFiles(i, stock.outputs.get(i), ours.outputs.get(i)));
      }
      compareFiles(verdicts);
      compareRows(stock, ours, verdicts);
      return verdicts;
    } finally {
      shutdown();
    }
  }

  /** The verdict says for now that the files are the same if their names and lengths are. */
  private Verdict pairFiles(int number, Output stock, Output ours) throws IOException {
    Verdict verdict = new Verdict(stock.location);
    Map<String, FileStatus> left = list(new Path(stock.scratch), "", new TreeMap<>());
    Map<String, FileStatus> right = list(new Path(ours.scratch), "", new TreeMap<>());
    Set<String> names = new TreeSet<>(left.keySet());
    names.addAll(right.keySet());
    StringBuilder lines = new StringBuilder();
    verdict.hasSameFiles = true;
    for (String name : names) {
      FileStatus one = left.get(name);
      FileStatus other = right.get(name);
      if (name.startsWith(".")) {
        // No loader takes .pig_schema or .pig_header for rows, and they are small.
        if (one == null
            || other == null
            || !SameBytes.same(one.getPath(), other.getPath(), conf, () -> {})) {
          verdict.differsIn(name);
        }
      } else if (one == null || other == null || one.getLen() != other.getLen()) {
        verdict.hasSameFiles = false;
      } else {
        lines.append(number + "\t" + one.getPath() + "\t" + other.getPath() + "\n");
        pairedBytes += one.getLen();
      }
    }
    pairs.append(verdict.hasSameFiles ? lines : "");
    return verdict;
  }

  /** The files under a directory, by their paths from it, less the numbers of Tez's vertices. */
  private Map<String, FileStatus> list(Path directory, String prefix, Map<String, FileStatus> found)
      throws IOException {
    FileStatus[] entries = files.listStatus(directory, path -> !path.getName().startsWith("_"));
    Arrays.sort(entries);
    for (FileStatus entry : entries) {
      String name = prefix + entry.getPath().getName().replaceFirst("-v\\d+-o\\d+-", "-");
      if (entry.isDirectory()) {
        list(entry.getPath(), name + "/", found);
      } else {
        // The branches of a UNION each have a vertex, and each count their parts from 0.
        found.put(found.containsKey(name) ? name + " " + found.size() : name, entry);
      }
    }
    return found;
  }

  private void compareFiles(List<Verdict> verdicts) throws IOException {
    if (pairs.length() == 0) {
      return;
    }
    Path list = new Path(scratch, "pairs");
    try (OutputStream out = files.create(list)) {
      out.write(pairs.toString().getBytes(UTF_8));
    }
    long tasks = Math.min(1 + pairedBytes / BYTES_PER_TASK, MOST_TASKS);
    for (Tuple row : run(script("files.pig", "pairs", list, "tasks", tasks))) {
      verdicts.get((Integer) row.get(0)).hasSameFiles = false;
    }
    files.delete(list, false);
  }

  private void compareRows(Trial stock, Trial ours, List<Verdict> verdicts) throws IOException {
    StringBuilder scripts = new StringBuilder();
    for (int i = 0; i < verdicts.size(); i++) {
      Output left = stock.outputs.get(i);
      if (!verdicts.get(i).hasSameFiles) {
        scripts.append(
            script("rows.pig", "number", i, "loader", left.loader, "bags", left.mayHaveBags)
                .replace("$stock", left.scratch)
                .replace("$pigiron", ours.outputs.get(i).scratch));
      }
    }
    for (Tuple summary : run(scripts.toString())) {
      verdicts.get((Integer) summary.get(0)).add(summary);
    }
  }

  /** One of this package's scripts, given the names and values of parameters in turn. */
  private String script(String resource, Object... parameters) throws IOException {
    String script;
    try (InputStream in = Objects.requireNonNull(getClass().getResourceAsStream(resource))) {
      script = new String(IOUtils.toByteArray(in), UTF_8);
    }
    // Pig's own substitution would take the quotes and backslashes of a value for its syntax.
    for (int i = 0; i < parameters.length; i += 2) {
      script = script.replace("$" + parameters[i], parameters[i + 1].toString());
    }
    return script
        + String.format(
            "STORE result INTO '%s' USING %s();%n",
            FileLocalizer.getTemporaryPath(pigContext), InterStorage.class.getName());
  }

  /** Runs scripts as one batch, and returns the few rows that they store. */
  private List<Tuple> run(String scripts) throws IOException {
    List<Tuple> rows = new ArrayList<>();
    if (scripts.isEmpty()) {
      return rows;
    }
    setBatchOn();
    registerQuery(scripts);
    List<ExecJob> jobs = executeBatch();
    discardBatch();
    // A job that never started is not among them, and its missing rows would pass for sameness.
    if (!PigStats.get().isSuccessful() || jobs.isEmpty()) {
      throw new IOException("a job failed");
    }
    for (ExecJob job : jobs) {
      job.getResults().forEachRemaining(rows::add);
    }
    return rows;
  }
}
