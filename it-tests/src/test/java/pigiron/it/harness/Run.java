package pigiron.it.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.Counters;
import org.apache.pig.PigWarning;
import org.apache.pig.tools.pigstats.InputStats;
import org.apache.pig.tools.pigstats.JobStats;
import org.apache.pig.tools.pigstats.OutputStats;
import org.jspecify.annotations.Nullable;

/** What one run of a script left behind. */
public final class Run {
  private static final Pattern DECISION =
      Pattern.compile("pigiron: ([A-Z]+ .*?: (?:native|left to Pig).*)");

  private final Path directory;
  private final @Nullable Throwable failure;
  private final String log;
  private final String printed;
  private final List<JobStats> jobs;
  private final Outputs outputs;

  Run(
      Path directory,
      @Nullable Throwable failure,
      String log,
      String printed,
      List<JobStats> jobs,
      Outputs outputs) {
    this.directory = directory;
    this.failure = failure;
    this.log = log;
    this.printed = printed;
    this.jobs = jobs;
    this.outputs = outputs;
  }

  public boolean failed() {
    return failure != null;
  }

  /** Pigiron's log and everyone's warnings, with the stack trace of a failure at the end. */
  public String log() {
    StringWriter text = new StringWriter().append(log);
    if (failure != null) {
      failure.printStackTrace(new PrintWriter(text, true));
    }
    return text.toString();
  }

  /** The planner's line for each operator, such as {@code JOIN c: native (replicated)}. */
  public List<String> decisions() {
    return decisionsIn(log);
  }

  static List<String> decisionsIn(String log) {
    List<String> decisions = new ArrayList<>();
    for (Matcher line = DECISION.matcher(log); line.find(); ) {
      decisions.add(line.group(1));
    }
    return decisions;
  }

  /** What DUMP, DESCRIBE and EXPLAIN printed. */
  public String printed() {
    return printed;
  }

  /** Every file under {@code $out} by relative path: decompressed, one character for each byte. */
  public SortedMap<String, String> files() {
    return outputs.files();
  }

  /** The part files of {@code $out}, as UTF-8. */
  public List<String> parts() {
    return decoded(outputs.parts(""));
  }

  /** The part files of {@code $out/name}, as UTF-8. */
  public List<String> parts(String name) {
    return decoded(outputs.parts(name + "/"));
  }

  /** The lines stored in {@code $out}. */
  public List<String> rows() {
    return lines(String.join("", parts()));
  }

  /** The lines stored in {@code $out/name}. */
  public List<String> rows(String name) {
    return lines(String.join("", parts(name)));
  }

  /** The MapReduce jobs or Tez DAGs, in the order in which they ended. */
  public List<JobStats> jobs() {
    return jobs;
  }

  /** A counter of the group {@code pigiron}, summed over the jobs. */
  public long counter(String name) {
    return counters("pigiron").getOrDefault(name, 0L);
  }

  /** The counters of a group that are not zero, summed over the jobs. */
  @SuppressWarnings("deprecation") // Pig offers no other way that serves both engines.
  public Map<String, Long> counters(String group) {
    Map<String, Long> sums = new TreeMap<>();
    for (JobStats job : jobs) {
      Counters counters = job.getHadoopCounters();
      if (counters != null) {
        for (Counters.Counter counter : counters.getGroup(group)) {
          sums.merge(counter.getName(), counter.getValue(), Long::sum);
        }
      }
    }
    sums.values().removeIf(sum -> sum == 0);
    return sums;
  }

  /** The kinds of Pig's warnings, such as {@code FIELD_DISCARDED_TYPE_CONVERSION_FAILED}. */
  public Set<String> warnings() {
    return counters(PigWarning.class.getName()).keySet();
  }

  /** The summary's count for each input, such as {@code in/emp: 3}, sorted. */
  public List<String> recordsRead() {
    return jobs.stream()
        .flatMap(job -> job.getInputs().stream())
        .filter(input -> isOwn(input.getLocation()))
        .filter(input -> input.getInputType() != InputStats.INPUT_TYPE.sampler)
        .filter(input -> input.getInputType() != InputStats.INPUT_TYPE.indexer)
        .map(input -> relative(input.getLocation()) + ": " + input.getNumberRecords())
        .sorted()
        .collect(toList());
  }

  /** The summary's count for each output, such as {@code out: 3}, sorted. */
  public List<String> recordsStored() {
    return stores().stream()
        .map(output -> relative(output.getLocation()) + ": " + output.getNumberRecords())
        .sorted()
        .collect(toList());
  }

  List<String> storedSchemas() {
    return stores().stream()
        .map(output -> relative(output.getLocation()) + ": " + output.getPOStore().getSchema())
        .sorted()
        .collect(toList());
  }

  Outputs outputs() {
    return outputs;
  }

  private List<OutputStats> stores() {
    return jobs.stream()
        .flatMap(job -> job.getOutputs().stream())
        .filter(output -> isOwn(output.getLocation()))
        .collect(toList());
  }

  private boolean isOwn(@Nullable String location) {
    return location != null && location.contains(directory.getName());
  }

  private String relative(String location) {
    return location.replaceAll("[^,]*" + directory.getName() + "/", "");
  }

  private static List<String> decoded(List<String> files) {
    return files.stream()
        .map(bytes -> new String(bytes.getBytes(ISO_8859_1), UTF_8))
        .collect(toList());
  }

  static List<String> lines(String text) {
    List<String> lines = new ArrayList<>(Arrays.asList(text.split("\n", -1)));
    if (lines.get(lines.size() - 1).isEmpty()) {
      lines.remove(lines.size() - 1);
    }
    return lines;
  }
}
