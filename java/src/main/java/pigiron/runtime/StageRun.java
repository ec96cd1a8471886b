package pigiron.runtime;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.pig.data.DataBag;
import org.apache.pig.data.DataByteArray;
import org.apache.pig.data.Tuple;
import org.apache.pig.impl.util.UDFContext;
import org.jspecify.annotations.Nullable;
import pigiron.bridge.Stage;

/** One stage in one task: feeds it what Pig delivers, and keeps the task's counters. */
final class StageRun implements Closeable {
  private final StageSpec spec;
  private final Outlet outlet;
  private final StageHost host;
  private final Stage stage;

  /** What is left of the tuple that Pig delivered, and of the tuples and bags inside it. */
  private final Deque<Iterator<?>> unopened = new ArrayDeque<>();

  private Outlet.Tuples output = () -> null;
  private @Nullable SplitToken token;
  private long rowsOfEarlierSplits;
  private boolean isBusy;
  private boolean hasEnded;

  StageRun(StageSpec spec, Outlet outlet) throws IOException {
    this.spec = spec;
    this.outlet = outlet;
    host = new StageHost(spec, UDFContext.getUDFContext().getJobConf());
    stage = host.start();
    OpenStages.add(this);
  }

  void accept(Tuple input) {
    unopened.push(input.getAll().iterator());
  }

  void end() throws IOException {
    stage.offerEnd();
    isBusy = true;
    hasEnded = true;
  }

  @Nullable Tuple next() throws IOException {
    Tuple tuple;
    while ((tuple = output.next()) == null && (isBusy || offerNext())) {
      byte[] bytes = stage.poll();
      if (bytes != null) {
        output = outlet.open(bytes, stage.rows());
        continue;
      }
      isBusy = false;
      count();
      if (hasEnded) {
        close();
      }
    }
    return tuple;
  }

  /** Finds the next split or block, however a COGROUP or a replicated join has wrapped it. */
  private boolean offerNext() throws IOException {
    while (!isBusy && !unopened.isEmpty()) {
      Iterator<?> items = unopened.element();
      if (!items.hasNext()) {
        unopened.pop();
        continue;
      }
      Object item = items.next();
      if (item instanceof Tuple) {
        accept((Tuple) item);
      } else if (item instanceof DataBag) {
        unopened.push(((DataBag) item).iterator());
      } else if (item instanceof String) {
        unopened.push(new BlockFile.Reader((String) item));
      } else if (item instanceof DataByteArray) {
        stage.offerBlock(((DataByteArray) item).get());
        isBusy = true;
      } else if (item instanceof Object[]) {
        token = SplitToken.unpack((Object[]) item);
        FileSplit split = token.split;
        stage.offerSplit(host.admit(token), split.getStart(), split.getStart() + split.getLength());
        isBusy = true;
      } else if (item != null && !(item instanceof Long)) {
        // Only the keys under which blocks travel, and an outer join's padding, carry no rows.
        throw new IOException(
            "a native stage was given a "
                + item.getClass().getName()
                + ", which is neither a split nor a block. SET pigiron.enabled false");
      }
    }
    return isBusy;
  }

  private void count() throws IOException {
    stage.drainCounts(TaskCounters::add);
    if (token != null) {
      token.onRead.accept(stage.rowsRead(spec.mainLoad) - rowsOfEarlierSplits);
      rowsOfEarlierSplits = stage.rowsRead(spec.mainLoad);
      token = null;
    }
  }

  @Override
  public void close() throws IOException {
    if (OpenStages.remove(this)) {
      try (Stage closing = stage) {
        count();
        spec.loads.forEach(
            (id, load) -> SideInputs.count(load, closing.rowsRead(id), host.kept.hasRecalled()));
      }
    }
  }
}
