package pigiron.runtime;

import java.util.Arrays;
import java.util.Collections;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;
import org.apache.pig.impl.plan.OperatorKey;
import org.jspecify.annotations.Nullable;

/**
 * Lets Pig's own replicated join deliver blocks to a stage. Ahead of its input it sends the number
 * of each replicated input, which that input's blocks match; all else goes by under a number that
 * nothing matches. So Pig orders the jobs and ships the blocks, on either engine.
 */
public final class Announcer extends Pump {
  private static final long serialVersionUID = 1L;

  private final int replicated;
  private transient int announced;
  private transient @Nullable Tuple waiting;

  public Announcer(OperatorKey key, int replicated) {
    super(key);
    this.replicated = replicated;
    declare(Collections.emptyList(), Collections.emptyList());
  }

  @Override
  void accept(Tuple input) {
    waiting = input;
  }

  @Override
  void end() {}

  @Override
  @Nullable Tuple next() {
    if (announced < replicated) {
      return TupleFactory.getInstance().newTuple(Arrays.asList((long) announced++, null));
    }
    Tuple input = waiting;
    waiting = null;
    return input == null ? null : TupleFactory.getInstance().newTuple(Arrays.asList(-1L, input));
  }

  @Override
  Pump copy() {
    return new Announcer(newKey(), replicated);
  }

  @Override
  public String name() {
    return getAliasString() + "Pigiron: call for replicated blocks - " + mKey;
  }
}
