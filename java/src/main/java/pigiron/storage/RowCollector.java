package pigiron.storage;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.pig.data.Tuple;

/** Keeps what a storer would have written to a file. */
public final class RowCollector extends RecordWriter<Object, Tuple> {
  public final List<Tuple> rows = new ArrayList<>();

  @Override
  public void write(Object key, Tuple row) {
    rows.add(row);
  }

  @Override
  public void close(TaskAttemptContext context) {}
}
