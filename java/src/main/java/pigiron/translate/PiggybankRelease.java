package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.pig.LoadFunc;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.PigSplit;
import org.apache.pig.data.Tuple;

/**
 * Tells whether the user's Piggybank reads CSV as release 0.17 does, which the engine follows.
 * Releases differ in their faults, and vendors build their own, so neither a version number nor a
 * checksum of the class would tell. Instead the loader reads every short line of quotes, commas and
 * letters.
 */
final class PiggybankRelease {
  private static final int LONGEST_LINE = 6;

  // The hash codes of what Piggybank 0.17 makes of those lines.
  private static final int PLAIN_ROWS = -1166505011;
  private static final int EXCEL_ROWS = -128610329;
  private static final int MULTILINE_ROWS = -1361436236;

  private PiggybankRelease() {}

  static boolean readsAsKnown(Class<?> csv) {
    try {
      if (!csv.getName().equals(Piggybank.EXCEL)) {
        return hashOfRows(csv) == PLAIN_ROWS;
      }
      return hashOfRows(csv, ",", "NO_MULTILINE", "UNIX", "SKIP_INPUT_HEADER") == EXCEL_ROWS
          && hashOfRows(csv, ",", "YES_MULTILINE") == MULTILINE_ROWS;
    } catch (IOException | ReflectiveOperationException | RuntimeException e) {
      Report.LOG.debug("pigiron: " + csv.getName() + " could not be tried", e);
      return false;
    }
  }

  private static int hashOfRows(Class<?> csv, String... arguments)
      throws IOException, ReflectiveOperationException {
    Class<?>[] types = Collections.nCopies(arguments.length, String.class).toArray(new Class<?>[0]);
    LoadFunc loader = (LoadFunc) csv.getConstructor(types).newInstance((Object[]) arguments);
    loader.prepareToRead(new Lines(), new PigSplit());
    List<String> rows = new ArrayList<>();
    for (Tuple row = loader.getNext(); row != null; row = loader.getNext()) {
      rows.add(row.size() + row.getAll().toString());
    }
    return rows.hashCode();
  }

  private static final class Lines extends RecordReader<Text, Text> {
    private final Iterator<String> rest;
    private final Text line = new Text();

    Lines() {
      List<String> lines = new ArrayList<>(Collections.singleton(""));
      for (int i = 0; lines.get(i).length() < LONGEST_LINE; i++) {
        for (String last : new String[] {"a", ",", "\""}) {
          lines.add(lines.get(i) + last);
        }
      }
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
