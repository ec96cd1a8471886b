package pigiron.values;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.pig.Accumulator;
import org.apache.pig.TerminatingAccumulator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.ConstantExpression;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POUserFunc;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.util.AccumulatorOptimizerUtil;
import org.apache.pig.data.DataBag;
import org.apache.pig.data.NonSpillableDataBag;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;
import org.jspecify.annotations.Nullable;

/** Gives an Accumulator its bags in pieces, as Pig's accumulative mode does. */
final class Accumulation {
  private Accumulation() {}

  /** The plan's leaf is the call. */
  static @Nullable Object run(PhysicalPlan plan, Tuple arguments) throws IOException {
    POUserFunc call = (POUserFunc) plan.getLeaves().get(0);
    plan.attachInput(arguments);
    List<Object> whole = ((Tuple) call.processInput().result).getAll();
    Map<Integer, Iterator<Tuple>> bags = new TreeMap<>();
    for (int i = 0; i < whole.size(); i++) {
      boolean isConstant =
          call.getInputs() != null && call.getInputs().get(i) instanceof ConstantExpression;
      if (whole.get(i) instanceof DataBag && !isConstant) {
        bags.put(i, ((DataBag) whole.get(i)).iterator());
      }
    }
    Accumulator<?> function = (Accumulator<?>) call.getFunc();
    try {
      do {
        function.accumulate(nextPiece(whole, bags));
      } while (bags.values().stream().anyMatch(Iterator::hasNext)
          && !(function instanceof TerminatingAccumulator
              && ((TerminatingAccumulator<?>) function).isFinished()));
      Object value = function.getValue();
      function.cleanup();
      return value;
    } catch (IOException | RuntimeException | Error e) {
      throw new IOException(call.getFuncSpec().getClassName() + " threw " + e, e);
    }
  }

  private static Tuple nextPiece(List<Object> whole, Map<Integer, Iterator<Tuple>> bags)
      throws IOException {
    Tuple piece = TupleFactory.getInstance().newTuple(whole);
    int room = Math.max(1, AccumulatorOptimizerUtil.getAccumulativeBatchSize());
    for (Map.Entry<Integer, Iterator<Tuple>> bag : bags.entrySet()) {
      List<Tuple> tuples = new ArrayList<>();
      for (; room > 0 && bag.getValue().hasNext(); room--) {
        tuples.add(bag.getValue().next());
      }
      piece.set(bag.getKey(), new NonSpillableDataBag(tuples));
    }
    return piece;
  }
}
