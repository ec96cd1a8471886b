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
import pigiron.plan.Node;
import pigiron.plan.PlanWriter;
import pigiron.plan.Type;
import pigiron.rows.Form;
import pigiron.rows.RowWriter;
import pigiron.settings.Count;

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
    Form.PRINTEDS.write(tuple, batch);
    batch.endRow();
    if (batch.isFull()) {
      flush();
    }
  }

  private void flush() throws IOException {
    if (stage == null) {
      List<Expr> row = Collections.singletonList(Expr.of(Type.BYTEARRAY, "given"));
      stage =
          Stage.withoutJoins(
              new PlanWriter().text(new Node.Feed(this, false, row), row, true, dialect),
              new Host() {});
    }
    byte[] rows = batch.drain();
    stage.offerBlock(rows);
    for (byte[] text; (text = stage.poll()) != null; ) {
      out.write(text);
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
