package pigiron.translate;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.pig.LoadFunc;
import org.apache.pig.StoreFuncInterface;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.PigSplit;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;
import org.jspecify.annotations.Nullable;
import pigiron.storage.CsvExcelStorage;
import pigiron.storage.RowCollector;

/**
 * Tells whether the user's Piggybank reads and writes as release 0.17 does, which the engine
 * follows. Releases differ in their faults, and vendors build their own, so neither a version
 * number nor a checksum of the class would tell. Instead the class is tried on every short text of
 * the characters that matter to it.
 */
final class PiggybankRelease {
  // The hash codes of what Piggybank 0.17 makes of those texts.
  private static final int PLAIN_ROWS = -1166505011;
  private static final int EXCEL_ROWS = -128610329;
  private static final int MULTILINE_ROWS = -1361436236;
  private static final int QUOTED_FIELDS = -1017881114;

  private PiggybankRelease() {}

  static boolean readsAsKnown(Class<?> csv) {
    return passes(
        csv,
        () ->
            csv.getName().equals(CsvExcelStorage.PIGGYBANKS)
                ? hashOfRows(csv, ",", "NO_MULTILINE", "UNIX", "SKIP_INPUT_HEADER") == EXCEL_ROWS
                    && hashOfRows(csv, ",", "YES_MULTILINE") == MULTILINE_ROWS
                : hashOfRows(csv) == PLAIN_ROWS);
  }

  static boolean quotesAsKnown(Class<?> csv) {
    return passes(csv, () -> hashOfFields(csv) == QUOTED_FIELDS);
  }

  /** MultiStorage does its work in its record writer, so this has it write a local file. */
  static boolean removesKeysAsKnown(Class<?> multiStorage) {
    return passes(
        multiStorage,
        () -> {
          File directory = Files.createTempDirectory("pigiron").toFile();
          try {
            return storeByKeys(multiStorage, directory).equals("b;c;\n");
          } finally {
            FileUtil.fullyDelete(directory);
          }
        });
  }

  private static boolean passes(Class<?> type, Callable<Boolean> trial) {
    try {
      return trial.call();
    } catch (Exception | LinkageError e) {
      Report.LOG.debug("pigiron: " + type.getName() + " could not be tried", e);
      return false;
    }
  }

  private static Object instance(Class<?> type, String... arguments)
      throws ReflectiveOperationException {
    Class<?>[] types = Collections.nCopies(arguments.length, String.class).toArray(new Class<?>[0]);
    return type.getConstructor(types).newInstance((Object[]) arguments);
  }

  private static List<String> everyText(String characters, int longest) {
    List<String> texts = new ArrayList<>(Collections.singleton(""));
    for (int i = 0; texts.get(i).length() < longest; i++) {
      for (int at = 0; at < characters.length(); at++) {
        texts.add(texts.get(i) + characters.charAt(at));
      }
    }
    return texts;
  }

  private static int hashOfRows(Class<?> csv, String... arguments)
      throws IOException, ReflectiveOperationException {
    LoadFunc loader = (LoadFunc) instance(csv, arguments);
    loader.prepareToRead(new Lines(), new PigSplit());
    List<String> rows = new ArrayList<>();
    for (Tuple row = loader.getNext(); row != null; row = loader.getNext()) {
      rows.add(row.size() + row.getAll().toString());
    }
    return rows.hashCode();
  }

  private static int hashOfFields(Class<?> csv) throws IOException, ReflectiveOperationException {
    List<@Nullable String> values = new ArrayList<>(everyText("a,\"\r\n", 3));
    values.add(null);
    RowCollector collector = new RowCollector();
    for (String multiline : Arrays.asList("NO_MULTILINE", "YES_MULTILINE")) {
      for (String lineEnds : Arrays.asList("NOCHANGE", "UNIX", "WINDOWS")) {
        StoreFuncInterface storer = (StoreFuncInterface) instance(csv, ",", multiline, lineEnds);
        storer.setStoreFuncUDFContextSignature("pigiron");
        storer.prepareToWrite(collector);
        for (String value : values) {
          storer.putNext(TupleFactory.getInstance().newTuple(Arrays.asList(value, value)));
        }
      }
    }
    return collector.rows.toString().hashCode();
  }

  private static String storeByKeys(Class<?> multiStorage, File directory)
      throws IOException, ReflectiveOperationException, InterruptedException {
    String location = directory.toURI().toString();
    StoreFuncInterface storer =
        (StoreFuncInterface) instance(multiStorage, location, "0,3", "none", ";", "true");
    Configuration conf = new Configuration(false);
    conf.set(FileOutputFormat.OUTDIR, location);
    TaskAttemptID attempt = new TaskAttemptID("pigiron", 0, TaskType.MAP, 0, 0);
    TaskAttemptContext task = new TaskAttemptContextImpl(conf, attempt);
    RecordWriter<?, ?> writer = storer.getOutputFormat().getRecordWriter(task);
    storer.prepareToWrite(writer);
    storer.putNext(TupleFactory.getInstance().newTuple(Arrays.asList("a", "b", "c", "d")));
    writer.close(task);
    try (Stream<Path> files = Files.walk(directory.toPath())) {
      Optional<Path> part =
          files.filter(file -> file.getFileName().toString().startsWith("a-d-")).findAny();
      return part.isPresent() ? new String(Files.readAllBytes(part.get()), UTF_8) : "";
    }
  }

  private static final class Lines extends RecordReader<Text, Text> {
    private final Iterator<String> rest;
    private final Text line = new Text();

    Lines() {
      List<String> lines = everyText("a,\"", 6);
      // A header, which comes again in its turn.
      lines.add(0, "a,a");
      rest = lines.iterator();
    }

    @Override
    public void initialize(InputSplit split, TaskAttemptContext context) {}

    @Override
    public boolean nextKeyValue() {
      boolean hasLine = rest.hasNext();
      line.set(hasLine ? rest.next() : "");
      return hasLine;
    }

    @Override
    public Text getCurrentKey() {
      return line;
    }

    @Override
    public Text getCurrentValue() {
      return line;
    }

    @Override
    public float getProgress() {
      return 0;
    }

    @Override
    public void close() {}
  }
}
