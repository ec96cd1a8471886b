package pigiron.records;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.BiConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.jspecify.annotations.Nullable;
import pigiron.bridge.Host;
import pigiron.bridge.Stage;
import pigiron.io.FileSource;
import pigiron.plan.Expr;
import pigiron.plan.PlanBuilder;
import pigiron.settings.Count;
import pigiron.values.RowReader;
import pigiron.values.Type;

/** Reads one split through the engine, with one value for each record. It needs nothing of Pig. */
public final class SplitScanner implements Closeable {
  private final Stage stage;
  private final BiConsumer<Count, Long> counter;
  private @Nullable FileSource source;
  private @Nullable RowReader batch;
  private int rowsLeft;
  private boolean isClosed;

  /**
   * Each row is the record's offset, then the value that the engine calls {@code op}. {@code
   * columns} is the width of the schema, if there is one.
   */
  public SplitScanner(
      Configuration conf,
      FileSplit split,
      Object dialect,
      @Nullable Integer columns,
      String op,
      BiConsumer<Count, Long> counter)
      throws IOException {
    this.counter = counter;
    PlanBuilder plan = new PlanBuilder();
    plan.toPig(
        plan.scan(0, dialect, columns, false),
        Arrays.asList(Expr.of(Type.LONG, "position"), Expr.of(Type.BYTEARRAY, op)),
        false);
    Host host =
        new Host() {
          @Override
          public FileSource open(int load, int file, long start, long end) throws IOException {
            source = new FileSource(conf, split.getPath(), start, end);
            source.countIn(counter);
            return source;
          }
        };
    stage = Stage.withoutMemory(plan.write(), host);
    stage.offerSplit(
        0, split.getStart(), split.getStart() + split.getLength(), split.getPath().toString());
  }

  /** Where the next row is to be read, or null at the end of the split. */
  public @Nullable RowReader next() throws IOException {
    if (rowsLeft == 0) {
      Stage.Output rows = stage.pollInto(batch == null ? null : batch.bytes);
      stage.drainCounts(counter);
      if (rows == null) {
        return null;
      }
      batch = new RowReader(rows.bytes);
      rowsLeft = batch.rows;
    }
    rowsLeft--;
    return batch;
  }

  public float progress() throws IOException {
    return isClosed ? 1 : source == null ? 0 : source.progress();
  }

  @Override
  public void close() throws IOException {
    isClosed = true;
    rowsLeft = 0;
    stage.close();
  }
}
