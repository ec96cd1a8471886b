package pigiron.runtime.exchange;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.pig.data.DataByteArray;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;
import org.jspecify.annotations.Nullable;

/**
 * Takes apart the tuples that come through a {@link BroadcastRequester} and the joins after it.
 * Each starts with the number of a broadcast, or with -1 and a tuple of the stage's main input.
 * Every join has added two fields, which are null or what a {@link BroadcastSpiller} sent.
 */
public final class Broadcasts {
  private final List<Tuple> gathered = new ArrayList<>();

  /** Returns the main input's tuple, or null if this was part of a broadcast. */
  public @Nullable Tuple unwrap(Tuple joined) throws IOException {
    int broadcast = ((Long) joined.get(0)).intValue();
    if (broadcast < 0) {
      return (Tuple) joined.get(1);
    }
    Tuple entry = (Tuple) joined.get(3 + 2 * broadcast);
    if (entry != null) {
      gathered.add(
          TupleFactory.getInstance()
              .newTuple(Arrays.asList(broadcast, entry.get(0), entry.get(1))));
    }
    return null;
  }

  /** The blocks that have come, in input order. Pig delivers them in any order. */
  @SuppressWarnings("unchecked") // Pig's tuples are comparable, but do not say with what.
  public Blocks drain() {
    List<Tuple> entries = new ArrayList<>(gathered);
    gathered.clear();
    Collections.sort(entries);
    return new Blocks(entries.iterator());
  }

  /** Blocks, from memory and from files. */
  public static final class Blocks {
    private final Iterator<Tuple> entries;
    private BlockFile.@Nullable Reader file;

    private Blocks(Iterator<Tuple> entries) {
      this.entries = entries;
    }

    public byte @Nullable [] next() throws IOException {
      byte[] block = file == null ? null : file.next();
      if (block != null || !entries.hasNext()) {
        return block;
      }
      Object entry = entries.next().get(2);
      file = entry instanceof String ? new BlockFile.Reader((String) entry) : null;
      return file == null ? ((DataByteArray) entry).get() : next();
    }
  }
}
