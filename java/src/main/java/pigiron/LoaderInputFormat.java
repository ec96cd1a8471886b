package pigiron;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.function.BiConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import pigiron.bridge.ParsedDialect;
import pigiron.io.FileSource;
import pigiron.plan.Dialect;
import pigiron.plan.Json;
import pigiron.records.ScanningReader;
import pigiron.records.SplitScanner;
import pigiron.settings.Count;
import pigiron.values.RowReader;

/**
 * Reads records that end in any delimiter, by default ctrl-B, as (offset, record). It works in
 * plain MapReduce, without Pig.
 */
public class LoaderInputFormat extends FileInputFormat<LongWritable, Text> {
  /** In Base64, because job.xml cannot hold control characters. */
  private static final String DELIMITER = "pigiron.record.delimiter.base64";

  /** Sets the record delimiter to the UTF-8 form of some text. */
  public static void setRecordDelimiter(Job job, String delimiter) {
    setRecordDelimiter(job, delimiter.getBytes(UTF_8));
  }

  /** Sets the record delimiter to any bytes. */
  public static void setRecordDelimiter(Job job, byte[] delimiter) {
    if (delimiter.length == 0) {
      throw new IllegalArgumentException("the record delimiter is empty; give at least one byte");
    }
    job.getConfiguration().set(DELIMITER, Base64.getEncoder().encodeToString(delimiter));
  }

  private static Object dialect(Configuration conf) {
    String encoded = conf.get(DELIMITER);
    byte[] delimiter = encoded == null ? new byte[] {2} : Base64.getDecoder().decode(encoded);
    return new Dialect(Dialect.Flavor.RECORDS, "\t", "").describe(conf, delimiter);
  }

  @Override
  protected boolean isSplitable(JobContext context, Path file) {
    Configuration conf = context.getConfiguration();
    try {
      return FileSource.isSplittable(
          conf, file, new ParsedDialect(Json.write(dialect(conf))).splitting);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public RecordReader<LongWritable, Text> createRecordReader(
      InputSplit ignored, TaskAttemptContext unused) {
    return new ScanningReader() {
      @Override
      protected SplitScanner open(FileSplit split, TaskAttemptContext context) throws IOException {
        Configuration conf = context.getConfiguration();
        BiConsumer<Count, Long> counter =
            (count, more) -> {
              org.apache.hadoop.mapreduce.Counter target =
                  count.isOurs() ? context.getCounter(Count.GROUP, count.name()) : null;
              if (target != null) {
                target.increment(more);
              }
            };
        return new SplitScanner(conf, split, dialect(conf), null, "record", counter);
      }

      @Override
      protected void read(RowReader row, Text value) {
        int length = row.length();
        value.set(row.bytes, row.skip(length), length);
      }
    };
  }
}
