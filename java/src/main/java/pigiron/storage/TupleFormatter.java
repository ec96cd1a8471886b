package pigiron.storage;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.pig.data.Tuple;
import org.jspecify.annotations.Nullable;
import pigiron.bridge.Host;
import pigiron.bridge.Stage;
import pigiron.plan.Dialect;
import pigiron.plan.Expr;
import pigiron.plan.PlanBuilder;
import pigiron.settings.Count;
import pigiron.values.RowWriter;
import pigiron.values.Type;
import pigiron.values.ValueEncoding;

/** Stores Pig's tuples in a dialect that only Rust can quote, escape and check. */
final class TupleFormatter implements Closeable {
  private final Dialect dialect;
  private final OutputStream out;
  private final BiConsumer<Count, Long> counter;
  private final RowWriter batch = new RowWriter();
  private @Nullable Stage stage;

  TupleFormatter(Dialect dialect, OutputStream out, BiConsumer<Count, Long> counter) {
    this.counter = counter;
    this.dialect = dialect;
    this.out = out;
  }

  void write(Tuple tuple) throws IOException {
    ValueEncoding.PRINTEDS.write(tuple, batch);
    batch.endRow();
    if (batch.isFull()) {
      flush();
    }
  }

  private void flush() throws IOException {
    if (stage == null) {
      PlanBuilder plan = new PlanBuilder();
      List<Expr> row = Collections.singletonList(plan.given(Type.BYTEARRAY));
      plan.toText(plan.fromPig(row), row, true, dialect);
      stage = Stage.withoutMemory(plan.write(), new Host() {});
    }
    byte[] rows = batch.drain();
    stage.offerBlock(rows);
    for (Stage.Output text; (text = stage.poll()) != null; ) {
      out.write(text.bytes);
    }
    stage.drainCounts(counter);
  }

  @Override
  public void close() throws IOException {
    try {
      if (!batch.isEmpty()) {
        flush();
      }
    } finally {
      if (stage != null) {
        stage.close();
      }
    }
  }
}
