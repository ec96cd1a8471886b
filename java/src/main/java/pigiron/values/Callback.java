package pigiron.values;

import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.pig.ResourceSchema;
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
  private final ColumnCodec[] arguments;
  private final ArgumentAdapter adapter;

  public Callback(
      @Nullable PhysicalPlan plan,
      boolean isPure,
      List<ColumnCodec> arguments,
      ArgumentAdapter adapter,
      ValueEncoding result) {
    this.plan = plan;
    this.isPure = isPure;
    this.arguments = arguments.toArray(new ColumnCodec[0]);
    this.adapter = adapter;
    this.result = result;
  }

  /** The cast between two native types, as Pig does it for text that PigStorage loaded. */
  public static Callback cast(ValueEncoding from, ValueEncoding to) throws IOException {
    PhysicalPlan plan =
        PigExpressions.cast(
            from.pigType, new ResourceSchema.ResourceFieldSchema().setType(to.pigType));
    return new Callback(
        plan, true, Collections.singletonList(new ColumnCodec(from)), ArgumentAdapter.NONE, to);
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
    RowReader in = new RowReader(rows);
    RowWriter out = new RowWriter();
    for (int row = 0; row < in.rows && out.size() < ENOUGH_BYTES; row++) {
      Tuple tuple = adapter.apply(ColumnCodec.readTuple(arguments, in));
      result.write(plan == null ? tuple.get(0) : PigExpressions.evaluate(plan, tuple), out);
      out.endRow();
    }
    return out.drain();
  }
}
