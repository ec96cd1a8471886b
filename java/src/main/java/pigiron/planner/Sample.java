package pigiron.planner;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.pig.data.Tuple;
import pigiron.bridge.Stage;
import pigiron.plan.JoinInput;
import pigiron.plan.PlanWriter;
import pigiron.rows.Encoding;
import pigiron.rows.Form;
import pigiron.rows.Routine;
import pigiron.rows.RowReader;
import pigiron.runtime.Load;
import pigiron.runtime.StageHost;
import pigiron.runtime.StageSpec;
import pigiron.settings.Count;

/** A join's input as seen, on the client, through small windows spread over its files. */
final class Sample {
  private static final int WINDOWS = 48;
  private static final int WINDOW_BYTES = 24 << 10;

  /** A key that was seen often. */
  static final class Key {
    final long hash;
    final String text;

    /** Its part of the input's rows. */
    final double share;

    Key(long hash, String text, double share) {
      this.hash = hash;
      this.text = text;
      this.share = share;
    }
  }

  /** Estimates for the whole input. */
  final long tableBytes;

  final long rows;

  /** Its rows for each record that is read. */
  final double selectivity;

  /** The commonest first. */
  final List<Key> keys = new ArrayList<>();

  private Sample(RowReader lines, double scale, long records) throws IOException {
    Encoding[] line = {
      new Encoding(Form.LONG), new Encoding(Form.LONG), new Encoding(Form.CHARARRAY)
    };
    Tuple totals = Encoding.readTuple(line, lines);
    tableBytes = (long) ((Long) totals.get(0) * scale);
    rows = (long) ((Long) totals.get(1) * scale);
    selectivity = (Long) totals.get(1) / (double) records;
    for (int i = 1; i < lines.rows; i++) {
      Tuple key = Encoding.readTuple(line, lines);
      keys.add(
          new Key(
              (Long) key.get(0),
              (String) key.get(2),
              (Long) key.get(1) / (double) (Long) totals.get(1)));
    }
  }

  /** Empty if the sample fails, as the job then will, with a better place for the error. */
  static Optional<Sample> draw(JoinInput input, Configuration conf) {
    PlanWriter writer = new PlanWriter();
    StageSpec spec = new StageSpec(writer.sample(input), null);
    writer.loads.all.forEach(
        source -> spec.loads.put(writer.loads.idOf(source), ((Loads.Source) source).load));
    writer.routines.all.forEach(
        routine -> spec.routines.put(writer.routines.idOf(routine), (Routine) routine));
    StageHost host = new StageHost(spec, conf);
    try (Stage stage = host.start()) {
      List<Load.InputFile> files = host.list(0);
      readWindows(stage, files);
      stage.offerEnd();
      RowReader lines = new RowReader(Objects.requireNonNull(stage.poll()));
      Map<Count, Long> counts = new HashMap<>();
      stage.drainCounts(counts::put);
      long all = files.stream().mapToLong(Load.InputFile::uncompressedGuess).sum();
      return Optional.of(
          new Sample(
              lines,
              Math.max(1, all / (double) counts.getOrDefault(Count.BYTES_SAMPLED, 1L)),
              stage.rowsRead(0)));
    } catch (IOException | RuntimeException e) {
      Report.LOG.debug("pigiron: " + input.alias + " could not be sampled", e);
      return Optional.empty();
    }
  }

  /**
   * One window at the start of each equal part of the input; a file that cannot be searched gives
   * its start.
   */
  private static void readWindows(Stage stage, List<Load.InputFile> files) throws IOException {
    long step =
        Math.max(WINDOW_BYTES, files.stream().mapToLong(file -> file.length).sum() / WINDOWS);
    long start = 0;
    for (int i = 0; i < files.size(); i++) {
      Load.InputFile file = files.get(i);
      for (boolean isFirst = true; start < file.length; start += step, isFirst = false) {
        if (file.isSearchable || isFirst) {
          stage.offerSplit(
              i,
              file.isSearchable ? start : 0,
              file.isSearchable ? start + WINDOW_BYTES : file.length);
          stage.poll();
        }
      }
      start -= file.length;
    }
  }
}
