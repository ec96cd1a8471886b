package pigiron.runtime.exchange;

import java.util.Arrays;
import java.util.Collections;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;
import org.apache.pig.impl.plan.OperatorKey;
import org.jspecify.annotations.Nullable;
import pigiron.runtime.BufferingOperator;

/**
 * Lets Pig's own replicated join deliver blocks to a stage. Ahead of its input it sends the number
 * of each broadcast, which that broadcast's blocks match; all else goes by under a number that
 * nothing matches. So Pig orders the jobs and ships the blocks, on either engine.
 */
public final class BroadcastRequester extends BufferingOperator {
  private static final long serialVersionUID = 1L;

  private final int broadcasts;
  private transient int requested;
  private transient @Nullable Tuple waiting;

  public BroadcastRequester(OperatorKey key, int broadcasts) {
    super(key);
    this.broadcasts = broadcasts;
    declare(Collections.emptyList(), Collections.emptyList());
  }

  @Override
  protected void accept(Tuple input) {
    waiting = input;
  }

  @Override
  protected void end() {}

  @Override
  protected @Nullable Tuple next() {
    if (requested < broadcasts) {
      return TupleFactory.getInstance().newTuple(Arrays.asList((long) requested++, null));
    }
    Tuple input = waiting;
    waiting = null;
    return input == null ? null : TupleFactory.getInstance().newTuple(Arrays.asList(-1L, input));
  }

  @Override
  protected BufferingOperator copy() {
    return new BroadcastRequester(newKey(), broadcasts);
  }

  @Override
  public String name() {
    return getAliasString() + "Pigiron: request broadcasts - " + mKey;
  }
}
