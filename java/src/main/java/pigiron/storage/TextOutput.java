package pigiron.storage;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.commons.logging.LogFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.PigTextOutputFormat;
import org.apache.pig.data.Tuple;
import org.jspecify.annotations.Nullable;
import pigiron.bridge.GzipStream;
import pigiron.runtime.TaskCounters;
import pigiron.runtime.exchange.TextBlock;
import pigiron.settings.Settings;

/** Writes the files that stock would, from blocks of text or from Pig's tuples. */
@SuppressWarnings("rawtypes")
final class TextOutput extends PigTextOutputFormat {
  /** Hadoop's default of 4 KB costs a system call for each. */
  private static final int BUFFER = 256 << 10;

  private final DelimitedStorage storage;
  private final byte delimiter;
  private final String signature;

  TextOutput(DelimitedStorage storage, byte delimiter, String signature) {
    super(delimiter);
    this.storage = storage;
    this.delimiter = delimiter;
    this.signature = signature;
  }

  /** Runs in the client, before the job. */
  @Override
  public void checkOutputSpecs(JobContext job) throws IOException {
    storage.header(); // Fails now rather than in each task.
    if (storage.shouldOverwrite()) {
      ReplacingCommitter.undo(getOutputPath(job), job.getConfiguration());
    }
    super.checkOutputSpecs(job);
  }

  @Override
  public synchronized OutputCommitter getOutputCommitter(TaskAttemptContext task)
      throws IOException {
    return storage.shouldOverwrite()
        ? ReplacingCommitter.create(storage, getOutputPath(task), task)
        : super.getOutputCommitter(task);
  }

  @Override
  public RecordWriter<WritableComparable, Tuple> getRecordWriter(TaskAttemptContext task)
      throws IOException {
    Configuration conf = task.getConfiguration();
    CompressionCodec codec =
        getCompressOutput(task)
            ? ReflectionUtils.newInstance(getOutputCompressorClass(task, GzipCodec.class), conf)
            : null;
    Path file = getDefaultWorkFile(task, codec == null ? "" : codec.getDefaultExtension());
    DataOutputStream raw = file.getFileSystem(conf).create(file, false, BUFFER);
    DataOutputStream out = codec == null ? raw : new DataOutputStream(compress(raw, codec, conf));
    WriteBehind blocks = new WriteBehind(out, codec != null);
    byte[] header = storage.header();
    if (header.length > 0) {
      // Tez calls this method on a thread that soon ends, which must not be the last to write.
      blocks.write(header);
    }
    boolean mustBeNative =
        !storage.isStock() || (Settings.isEnabled(conf) && Settings.isStrict(conf));
    return new Writer(
        out,
        delimiter,
        mustBeNative ? new TupleFormatter(storage.dialect, out, TaskCounters::add) : null,
        blocks,
        new StoreCounter(conf, signature));
  }

  /** Hadoop's codec stays in charge if it is not plain gzip, or if the user has tuned it. */
  private static OutputStream compress(
      OutputStream file, CompressionCodec codec, Configuration conf) throws IOException {
    if (codec.getClass() == GzipCodec.class
        && Settings.isEnabled(conf)
        && conf.get("zlib.compress.level", "DEFAULT_COMPRESSION").equals("DEFAULT_COMPRESSION")
        && conf.get("zlib.compress.strategy", "DEFAULT_STRATEGY").equals("DEFAULT_STRATEGY")) {
      try {
        return new GzipStream(file);
      } catch (IOException noLibrary) {
        LogFactory.getLog("pigiron").debug("pigiron: Hadoop compresses the output", noLibrary);
      }
    }
    return codec.createOutputStream(file);
  }

  private static final class Writer extends PigLineRecordWriter {
    private final @Nullable TupleFormatter formatter;
    private final WriteBehind blocks;
    private final StoreCounter counter;

    Writer(
        DataOutputStream out,
        byte delimiter,
        @Nullable TupleFormatter formatter,
        WriteBehind blocks,
        StoreCounter counter) {
      super(out, delimiter);
      this.formatter = formatter;
      this.blocks = blocks;
      this.counter = counter;
    }

    @Override
    public synchronized void write(WritableComparable key, Tuple tuple) throws IOException {
      if (TextBlock.is(tuple)) {
        blocks.write(TextBlock.text(tuple));
        counter.add(TextBlock.rows(tuple) - 1);
        return;
      }
      blocks.await();
      if (formatter != null) {
        formatter.write(tuple);
      } else {
        super.write(key, tuple);
      }
    }

    @Override
    public synchronized void close(TaskAttemptContext task) throws IOException {
      try {
        blocks.await();
        if (formatter != null) {
          formatter.close();
        }
      } finally {
        try {
          super.close(task);
        } finally {
          blocks.stop();
        }
      }
    }
  }
}
