package pigiron.planner;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.apache.pig.newplan.logical.relational.LOJoin;
import org.apache.pig.newplan.logical.relational.LogicalRelationalOperator;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Json;

/** Decides which keys of a shuffled join are shared among reducers, and by how many. */
final class Skew {
  /** Without a sample, every key of a skewed join's left input is shared by this many. */
  private static final int BLIND_WAYS = 4;

  /** Unasked, only a key with this part of a reducer's fair share is worth the repeated rows. */
  private static final double UNASKED_LOAD = 0.5;

  /** Nor is a plain join sampled if one reducer would get through it all in a moment. */
  private static final long UNASKED_BYTES = 1 << 20;

  private static final class Hot {
    final int scatteredInput;
    final int ways;
    final double rows;

    Hot(int scatteredInput, int ways, double rows) {
      this.scatteredInput = scatteredInput;
      this.ways = ways;
      this.rows = rows;
    }
  }

  private final TreeMap<Long, Hot> hot = new TreeMap<>();
  private @Nullable Hot everyOtherKey;

  Skew(LOJoin op, Script script, List<InputEstimate> inputs, int reducers) {
    boolean isAsked = op.getJoinType() == LOJoin.JOINTYPE.SKEWED;
    if (!isAsked && inputs.stream().mapToLong(input -> input.fileBytes).sum() < UNASKED_BYTES) {
      return;
    }
    // What one key may add to a reducer, as a part of its fair share.
    double allowed = script.conf.getDouble("pig.skewedjoin.reduce.memusage", 0.3) * 2 / 3;
    long allRows =
        inputs.stream()
            .map(InputEstimate::sample)
            .mapToLong(sample -> sample == null ? 0 : sample.rows)
            .sum();
    for (int input = 0; input < inputs.size(); input++) {
      Sample sample = inputs.get(input).sample();
      for (Sample.Key key : sample == null ? Collections.<Sample.Key>emptyList() : sample.keys) {
        double rows = key.share * Objects.requireNonNull(sample).rows;
        double load = (isAsked ? key.share : rows / allRows) * reducers;
        int ways = (int) Math.min(reducers, Math.ceil(load / allowed));
        Hot rival = hot.get(key.hash);
        if (ways > 1 && (isAsked || load > UNASKED_LOAD) && (rival == null || rival.rows < rows)) {
          hot.put(key.hash, new Hot(input, ways, rows));
          String alias = ((LogicalRelationalOperator) script.inputs(op).get(input)).getAlias();
          Report.LOG.info(
              String.format(
                  Locale.ROOT,
                  "pigiron: hot key %s in %s has %.1f%% of the rows of %s and gets %d of %d"
                      + " reducers",
                  key.text,
                  op.getAlias(),
                  100 * key.share,
                  alias,
                  ways,
                  reducers));
        }
      }
    }
    // A kept right row could not learn whether any of its reducers had a match.
    if (isAsked && inputs.get(0).sample() == null && !Joins.isPreserved(op, 1)) {
      everyOtherKey = new Hot(0, Math.min(reducers, BLIND_WAYS), 0);
    }
  }

  boolean hasHotKeys() {
    return !hot.isEmpty();
  }

  List<Object> hotKeys(int input) {
    List<Object> keys = new ArrayList<>();
    BiConsumer<@Nullable Long, Hot> add =
        (hash, key) ->
            keys.add(
                Json.object(
                    "hash", hash, "ways", key.ways, "scattered", key.scatteredInput == input));
    if (everyOtherKey != null) {
      add.accept(null, everyOtherKey);
    }
    hot.forEach(add);
    return keys;
  }
}
