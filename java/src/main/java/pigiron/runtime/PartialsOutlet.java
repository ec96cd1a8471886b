package pigiron.runtime;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.pig.Algebraic;
import org.apache.pig.EvalFunc;
import org.apache.pig.data.NonSpillableDataBag;
import org.apache.pig.data.SingleTupleBag;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;
import org.jspecify.annotations.Nullable;
import pigiron.rows.Encoding;
import pigiron.rows.RowReader;

/**
 * Turns each bundle of rows into one tuple for Pig's GROUP: the key, then each aggregate's partial
 * result, from the same Initial and Intermed functions that Pig's combiner would call.
 */
public final class PartialsOutlet extends Outlet {
  private static final long serialVersionUID = 1L;

  private final Encoding[] key;
  private final Encoding[] arguments;
  private final String[] aggregates;
  private transient Partial @Nullable [] partials;

  /** Each aggregate is the name of an algebraic function's class, and has one argument. */
  public PartialsOutlet(List<Encoding> key, List<Encoding> arguments, List<String> aggregates) {
    this.key = key.toArray(new Encoding[0]);
    this.arguments = arguments.toArray(new Encoding[0]);
    this.aggregates = aggregates.toArray(new String[0]);
  }

  @Override
  Tuples open(byte[] output, int bundles) {
    if (partials == null) {
      partials = Arrays.stream(aggregates).map(Partial::new).toArray(Partial[]::new);
    }
    Partial[] all = partials;
    RowReader in = new RowReader(output);
    int[] left = {bundles};
    return () -> left[0]-- > 0 ? read(in, all) : null;
  }

  private Tuple read(RowReader in, Partial[] all) throws IOException {
    Tuple tuple = Encoding.readTuple(key, in);
    for (long rows = in.number(); rows > 0; rows--) {
      for (int i = 0; i < all.length; i++) {
        all[i].add(arguments[i].read(in));
      }
    }
    for (Partial partial : all) {
      tuple.append(partial.drain());
    }
    return tuple;
  }

  /** One aggregate over the bundle that is being read. */
  private static final class Partial {
    private final TupleFactory tuples = TupleFactory.getInstance();
    private final EvalFunc<Tuple> initial;
    private final EvalFunc<Tuple> intermediate;
    private final List<Tuple> results = new ArrayList<>();

    Partial(String aggregate) {
      initial = OverPartials.stage(aggregate, Algebraic::getInitial);
      intermediate = OverPartials.stage(aggregate, Algebraic::getIntermed);
    }

    void add(@Nullable Object value) throws IOException {
      results.add(initial.exec(tuples.newTuple(new SingleTupleBag(tuples.newTuple(value)))));
    }

    Tuple drain() throws IOException {
      Tuple result =
          results.size() == 1
              ? results.get(0)
              : intermediate.exec(tuples.newTuple(new NonSpillableDataBag(results)));
      results.clear();
      return result;
    }
  }
}
