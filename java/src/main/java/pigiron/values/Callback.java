package pigiron.values;

import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.pig.ResourceSchema.ResourceFieldSchema;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POUserFunc;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.data.Tuple;
import org.jspecify.annotations.Nullable;

/** What the JVM computes for the engine: one of Pig's own expressions, or a step of our own. */
public final class Callback implements Serializable {
  private static final long serialVersionUID = 1L;

  /** With this much in the answer, the remaining rows are left for another call. */
  private static final int ENOUGH_BYTES = 1 << 20;

  /**
   * Reads its arguments from a tuple. If it is null, the adapted tuple's one field is the result.
   */
  public final @Nullable PhysicalPlan plan;

  /** Whether it gives the same answer every time, has no effect, and needs nothing from the job. */
  public final boolean isPure;

  public final ValueEncoding result;
  private final ValueEncoding[] arguments;
  private final ArgumentAdapter adapter;

  public Callback(
      @Nullable PhysicalPlan plan,
      boolean isPure,
      List<ValueEncoding> arguments,
      ArgumentAdapter adapter,
      ValueEncoding result) {
    this.plan = plan;
    this.isPure = isPure;
    this.arguments = arguments.toArray(new ValueEncoding[0]);
    this.adapter = adapter;
    this.result = result;
  }

  /** Pig's cast, as it does it for text that PigStorage loaded. */
  public static Callback cast(ValueEncoding from, ResourceFieldSchema to) throws IOException {
    return new Callback(
        PigExpressions.cast(from.pigType, to),
        true,
        Collections.singletonList(from),
        ArgumentAdapter.NONE,
        ValueEncoding.of(to.getType()));
  }

  /** Gives a datum in another encoding, and fails if its class does not fit that. */
  public static Callback check(ValueEncoding result) {
    return new Callback(
        null, true, Collections.singletonList(ValueEncoding.DATUM), ArgumentAdapter.NONE, result);
  }

  /** The same callback on a copy of its plan. */
  public Callback copy() throws CloneNotSupportedException {
    return new Callback(
        plan == null ? null : plan.clone(), isPure, Arrays.asList(arguments), adapter, result);
  }

  /**
   * Computes the result for the first of some rows, and for as many more as keep the answer small.
   */
  public byte[] compute(byte[] rows) throws IOException {
    Object root = plan == null ? null : plan.getRoots().get(0);
    Object function =
        root instanceof POUserFunc && plan != null && plan.size() == 1
            ? ((POUserFunc) root).getFunc()
            : null;
    byte[] all =
        function instanceof BatchFunction
            ? ((BatchFunction) function).compute(Arrays.asList(arguments), rows)
            : null;
    if (all != null) {
      return all;
    }
    RowReader in = new RowReader(rows);
    RowWriter out = new RowWriter();
    for (int row = 0; row < in.rows && out.size() < ENOUGH_BYTES; row++) {
      Tuple tuple = adapter.apply(ValueEncoding.readRow(arguments, in));
      result.write(
          plan == null
              ? tuple.get(0)
              : adapter == ArgumentAdapter.PIECES
                  ? Accumulation.run(plan, tuple)
                  : PigExpressions.evaluate(plan, tuple),
          out);
      out.endRow();
    }
    return out.drain();
  }
}
