package pigiron.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import pigiron.settings.Settings;

/** A storage's arguments as the user gave them. */
public final class Dialect implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Whose defaults apply. */
  public enum Flavor {
    /** {@code PigStorage}. */
    STOCK,
    /** {@code NewPigStorage}. */
    NEW,
    /** {@code LoaderInputFormat}: records that are not cut into fields. */
    RECORDS
  }

  public final Flavor flavor;
  public final String delimiter;
  public final String options;

  public Dialect(Flavor flavor, String delimiter, String options) {
    this.flavor = flavor;
    this.delimiter = delimiter;
    this.options = options;
  }

  /** The dialect for loading under a job's settings. */
  public Map<String, @Nullable Object> describe(Configuration conf) {
    String record = conf.get("textinputformat.record.delimiter");
    return describe(conf, record == null ? null : record.getBytes(UTF_8));
  }

  /** The same, with the record delimiter that applies if the options give none. */
  public Map<String, @Nullable Object> describe(Configuration conf, byte @Nullable [] record) {
    int skipFrom =
        conf.getInt("mapreduce.input.linerecordreader.line.maxlength", Integer.MAX_VALUE);
    return Json.object(
        "storage",
        flavor.name().toLowerCase(Locale.ROOT),
        "delimiter",
        delimiter,
        "options",
        options,
        "jobRecord",
        record,
        "maxRecord",
        Settings.largestRecord(conf),
        "skipFrom",
        skipFrom == Integer.MAX_VALUE ? null : (Object) skipFrom);
  }

  /** The dialect for storing, which no setting of the job affects. */
  public Object describeForStore() {
    return describe(new Configuration(false), null);
  }
}
