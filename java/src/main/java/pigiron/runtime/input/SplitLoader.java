package pigiron.runtime.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.Base64;
import java.util.Properties;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.pig.CollectableLoadFunc;
import org.apache.pig.FileSplitComparable;
import org.apache.pig.FuncSpec;
import org.apache.pig.LoadFunc;
import org.apache.pig.OrderedLoadFunc;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.PigSplit;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;
import org.apache.pig.tools.pigstats.PigStatsUtil;
import org.apache.pig.tools.pigstats.PigStatusReporter;
import org.jspecify.annotations.Nullable;
import pigiron.internals.Internals;
import pigiron.plan.Dialect;
import pigiron.settings.Settings;

/** Stands in for the user's loader where a stage does the reading. */
@SuppressWarnings("rawtypes")
public class SplitLoader extends LoadFunc {
  private final Dialect dialect;
  private final String jobSettings;
  private String location = "";
  private @Nullable SplitToken token;
  private long rowsRead;

  /** The texts are in Base64, because a FuncSpec does not escape its arguments. */
  public SplitLoader(String flavor, String delimiter, String options, String jobSettings) {
    this.jobSettings = decode(jobSettings);
    dialect = new Dialect(Dialect.Flavor.valueOf(flavor), decode(delimiter), decode(options));
  }

  /** The job that reads the splits gets {@code jobSettings}. */
  public static FuncSpec spec(Dialect dialect, boolean isMerged, Properties jobSettings)
      throws IOException {
    StringWriter settings = new StringWriter();
    jobSettings.store(settings, null);
    String[] arguments = {
      dialect.flavor.name(),
      encode(dialect.delimiter),
      encode(dialect.options),
      encode(settings.toString())
    };
    return new FuncSpec((isMerged ? Sorted.class : SplitLoader.class).getName(), arguments);
  }

  private static String encode(String text) {
    return Base64.getUrlEncoder().encodeToString(text.getBytes(UTF_8));
  }

  private static String decode(String base64) {
    return new String(Base64.getUrlDecoder().decode(base64), UTF_8);
  }

  @Override
  public void setLocation(String location, Job job) throws IOException {
    this.location = location;
    FileInputFormat.setInputPaths(job, location);
    Properties settings = new Properties();
    settings.load(new StringReader(jobSettings));
    settings
        .stringPropertyNames()
        .forEach(name -> job.getConfiguration().set(name, settings.getProperty(name)));
  }

  @Override
  public InputFormat getInputFormat() {
    return new SplitFormat(dialect, this instanceof Sorted);
  }

  @Override
  public void prepareToRead(RecordReader reader, PigSplit split) {
    SplitToken next = (SplitToken) reader;
    next.onRead = rows -> mendCounts(rows, next.context, split);
    token = next;
  }

  @Override
  public @Nullable Tuple getNext() {
    return token != null && token.nextKeyValue()
        ? TupleFactory.getInstance().newTuple((Object) token.pack())
        : null;
  }

  /** Pig's summary counts tuples, and has seen one. */
  private void mendCounts(long rows, TaskAttemptContext context, PigSplit split) {
    rowsRead += rows;
    PigStatusReporter reporter = PigStatusReporter.getInstance();
    String group = PigStatsUtil.MULTI_INPUTS_COUNTER_GROUP;
    if (Settings.isTez(context.getConfiguration())) {
      context
          .getCounter("org.apache.tez.common.counters.TaskCounter", "INPUT_RECORDS_PROCESSED")
          .increment(rows - 1);
      String name = PigStatsUtil.getMultiInputsCounterName(location, 0);
      if (name != null) {
        reporter.incrCounter(group, name, rowsRead - Internals.counterValue(group, name));
      }
      return;
    }
    context.getCounter(TaskCounter.MAP_INPUT_RECORDS).increment(rows - 1);
    String name = PigStatsUtil.getMultiInputsCounterName(location, Internals.inputIndex(split));
    if (name != null && split.isMultiInputs() && !split.disableCounter()) {
      context.getCounter(group, name).increment(rows - 1);
    }
  }

  /** For the left input of a merge join. These interfaces keep Pig from combining its splits. */
  public static final class Sorted extends SplitLoader
      implements CollectableLoadFunc, OrderedLoadFunc {
    public Sorted(String flavor, String delimiter, String options, String jobSettings) {
      super(flavor, delimiter, options, jobSettings);
    }

    @Override
    public void ensureAllKeyInstancesInSameSplit() throws IOException {
      throw new IOException("a key's rows may lie in several splits. Use a plain GROUP");
    }

    @Override
    public WritableComparable<?> getSplitComparable(InputSplit split) {
      return new FileSplitComparable(
          ((FileSplit) split).getPath().toString(), ((FileSplit) split).getStart());
    }
  }
}
