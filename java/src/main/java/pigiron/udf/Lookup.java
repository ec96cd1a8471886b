package pigiron.udf;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.pig.data.DataBag;
import org.apache.pig.data.NonSpillableDataBag;
import org.apache.pig.data.Tuple;
import pigiron.bridge.Stage;
import pigiron.runtime.OpenStages;
import pigiron.runtime.TaskCounters;
import pigiron.runtime.task.StageHost;
import pigiron.values.ColumnCodec;
import pigiron.values.RowReader;
import pigiron.values.RowWriter;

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
    RowReader found = new RowReader(stage.find(arguments.drain()));
    List<Tuple> rows = new ArrayList<>(found.rows);
    for (int row = 0; row < found.rows; row++) {
      rows.add(ColumnCodec.readTuple(plan.codecs, found));
    }
    return new NonSpillableDataBag(rows);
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
