package pigiron.runtime.task;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.pig.data.DataBag;
import org.apache.pig.data.DataByteArray;
import org.apache.pig.data.Tuple;
import org.apache.pig.impl.util.UDFContext;
import org.jspecify.annotations.Nullable;
import pigiron.bridge.Stage;
import pigiron.runtime.OpenStages;
import pigiron.runtime.TaskCounters;
import pigiron.runtime.exchange.Broadcasts;
import pigiron.runtime.exchange.OutputDecoder;
import pigiron.runtime.input.SideInputs;
import pigiron.runtime.input.SplitToken;

/** One stage in one task: feeds it what Pig delivers, and keeps the task's counters. */
final class StageRun implements Closeable {
  private final StageSpec spec;
  private final OutputDecoder decoder;
  private final StageHost host;
  private final Stage stage;
  private final Broadcasts broadcasts = new Broadcasts();

  /**
   * What is still to be offered: first the broadcasts' blocks, and then the main input's tuples.
   */
  private Broadcasts.Blocks broadcastBlocks = broadcasts.drain();

  private final Deque<Tuple> unoffered = new ArrayDeque<>();
  private OutputDecoder.Tuples output = () -> null;
  private @Nullable SplitToken token;

  /** The records read from the current split, and from each side's LOAD. */
  private final Map<String, Long> rowsRead = new HashMap<>();

  private boolean isBusy;
  private boolean hasEnded;

  /** {@code number} tells the stage from all others of its script. */
  StageRun(StageSpec spec, OutputDecoder decoder, long number) throws IOException {
    this.spec = spec;
    this.decoder = decoder;
    host = new StageHost(spec, UDFContext.getUDFContext().getJobConf());
    stage = host.start(number);
    OpenStages.add(this);
  }

  void accept(Tuple input) throws IOException {
    Tuple main = spec.hasBroadcasts ? broadcasts.unwrap(input) : input;
    if (main == null) {
      return;
    }
    broadcastBlocks = broadcasts.drain();
    if (spec.source != StageSpec.Source.SHUFFLED_BLOCKS) {
      unoffered.add(main);
      return;
    }
    // This is a COGROUP's row: the key, and a bag for each input.
    for (Object bag : main.getAll().subList(1, main.size())) {
      ((DataBag) bag).forEach(unoffered::add);
    }
  }

  void end() throws IOException {
    stage.offerEnd();
    isBusy = true;
    hasEnded = true;
  }

  @Nullable Tuple next() throws IOException {
    Tuple tuple;
    while ((tuple = output.next()) == null && (isBusy || offerNext())) {
      Stage.Output piece = stage.poll();
      isBusy = piece != null;
      if (piece != null) {
        output = decoder.open(piece);
      } else if (hasEnded) {
        close();
      } else {
        count();
      }
    }
    return tuple;
  }

  private boolean offerNext() throws IOException {
    byte[] block = broadcastBlocks.next();
    if (block != null) {
      stage.offerBlock(block);
    } else if (unoffered.isEmpty()) {
      return false;
    } else {
      offer(unoffered.remove());
    }
    return true;
  }

  private void offer(Tuple tuple) throws IOException {
    switch (spec.source) {
      case PACKED_ROWS:
        stage.offerBlock(field(tuple, 0, DataByteArray.class).get());
        break;
      case SHUFFLED_BLOCKS:
        stage.offerBlock(field(tuple, 1, DataByteArray.class).get());
        break;
      case FORWARDED_BLOCKS:
        stage.offerForwarded(
            field(tuple, 1, DataByteArray.class).get(), field(tuple, 0, DataByteArray.class).get());
        break;
      default:
        token = SplitToken.unpack(field(tuple, 0, Object[].class));
        FileSplit split = token.split;
        stage.offerSplit(
            host.admit(token),
            split.getStart(),
            split.getStart() + split.getLength(),
            split.getPath().toString());
    }
  }

  private static <T> T field(Tuple tuple, int index, Class<T> expected) throws IOException {
    Object field = index < tuple.size() ? tuple.get(index) : null;
    if (field == null || !expected.isInstance(field)) {
      throw new IOException(
          "a native stage was given a "
              + (field == null ? "null" : field.getClass().getName())
              + ", which is neither a split nor a block. SET pigiron.enabled false");
    }
    return expected.cast(field);
  }

  private void count() throws IOException {
    stage.drainCounts((count, more) -> {
      if (count.isRows()) {
        rowsRead.merge(count.name(), more, Long::sum);
      } else {
        TaskCounters.add(count, more);
      }
    });
    if (token != null) {
      token.onRead.accept(rowsRead.getOrDefault("streamed", 0L));
      rowsRead.remove("streamed");
      token = null;
    }
  }

  @Override
  public void close() throws IOException {
    if (OpenStages.remove(this)) {
      try {
        count();
        spec.loads.forEach((id, load) ->
            SideInputs.count(
                load, rowsRead.getOrDefault(id.toString(), 0L), host.tables.hasRecalled()));
      } finally {
        stage.close();
      }
    }
  }
}
