package pigiron.udf;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.pig.data.DataBag;
import org.apache.pig.data.Tuple;
import org.jspecify.annotations.Nullable;
import pigiron.bridge.Stage;
import pigiron.runtime.OpenStages;
import pigiron.runtime.TaskCounters;
import pigiron.runtime.task.StageHost;
import pigiron.values.BatchFunction;
import pigiron.values.RowReader;
import pigiron.values.RowWriter;
import pigiron.values.ValueEncoding;

/** A join function's stage in one task. */
final class Lookup implements Closeable {
  private final LookupPlan plan;
  private final Stage stage;
  private final RowWriter arguments = new RowWriter();

  Lookup(LookupPlan plan, Configuration conf) throws IOException {
    this.plan = plan;
    stage = new StageHost(plan.spec, conf).start(0);
    OpenStages.add(this);
  }

  DataBag find(Tuple key) throws IOException {
    if (key.size() != plan.given.size()) {
      throw new IOException(
          "it is called with " + key + ". Give it one argument for each column of its key");
    }
    for (int part = 0; part < key.size(); part++) {
      plan.given.get(part).write(key.get(part), arguments);
    }
    arguments.endRow();
    return (DataBag)
        Objects.requireNonNull(
            ValueEncoding.DATUM.read(new RowReader(stage.find(arguments.drain()))));
  }

  /** See {@link BatchFunction}. */
  byte @Nullable [] find(List<ValueEncoding> encodings, byte[] keys) throws IOException {
    return encodings.equals(plan.given) ? stage.find(keys) : null;
  }

  void verify() throws IOException {
    stage.verify();
  }

  @Override
  public void close() throws IOException {
    if (OpenStages.remove(this)) {
      try (Stage closing = stage) {
        closing.drainCounts(TaskCounters::add);
      }
    }
  }
}
