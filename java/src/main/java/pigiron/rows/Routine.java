package pigiron.rows;

import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.pig.FuncSpec;
import org.apache.pig.ResourceSchema;
import org.apache.pig.backend.executionengine.ExecException;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.POStatus;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.Result;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POCast;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POProject;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.data.Tuple;
import org.apache.pig.impl.plan.OperatorKey;
import org.jspecify.annotations.Nullable;

/** What the JVM computes for the engine: one of Pig's own expressions, or only a change of form. */
public final class Routine implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Projects its arguments from a tuple of them; null to pass the one argument through. */
  public final @Nullable PhysicalPlan plan;

  /**
   * Whether it is Pig's own code, gives the same answer every time, and needs nothing from the job.
   */
  public final boolean isPure;

  private final Encoding[] arguments;
  private final Form result;

  public Routine(
      @Nullable PhysicalPlan plan, boolean isPure, List<Encoding> arguments, Form result) {
    this.plan = plan;
    this.isPure = isPure;
    this.arguments = arguments.toArray(new Encoding[0]);
    this.result = result;
  }

  /** The cast between two native forms, as Pig does it for text that PigStorage loaded. */
  public static Routine cast(Form from, Form to) throws IOException {
    PhysicalPlan plan =
        castPlan(from.pigType, new ResourceSchema.ResourceFieldSchema().setType(to.pigType));
    return new Routine(plan, true, Collections.singletonList(new Encoding(from)), to);
  }

  public static PhysicalPlan castPlan(byte from, ResourceSchema.ResourceFieldSchema to)
      throws IOException {
    POCast cast = new POCast(new OperatorKey("cast", 1));
    cast.setResultType(to.getType());
    cast.setFieldSchema(to);
    cast.setFuncSpec(new FuncSpec(org.apache.pig.builtin.PigStorage.class.getName()));
    POProject argument = new POProject(new OperatorKey("cast", 0));
    argument.setResultType(from);
    PhysicalPlan plan = new PhysicalPlan();
    plan.add(argument);
    plan.addAsLeaf(cast);
    return plan;
  }

  /** The same routine on a copy of its plan. */
  public Routine copy() throws CloneNotSupportedException {
    return new Routine(
        plan == null ? null : plan.clone(), isPure, Arrays.asList(arguments), result);
  }

  public byte[] compute(byte[] rows) throws IOException {
    RowReader in = new RowReader(rows);
    RowWriter out = new RowWriter();
    for (int row = 0; row < in.rows; row++) {
      Tuple tuple = Encoding.readTuple(arguments, in);
      result.write(plan == null ? tuple.get(0) : evaluate(plan, tuple), out);
      out.endRow();
    }
    return out.drain();
  }

  static @Nullable Object evaluate(PhysicalPlan plan, Tuple arguments) throws IOException {
    plan.attachInput(arguments);
    PhysicalOperator leaf = plan.getLeaves().get(0);
    Result result = leaf.getNext(leaf.getResultType());
    if (result.returnStatus == POStatus.STATUS_ERR) {
      throw new ExecException(
          "Pig could not compute "
              + leaf.name()
              + " for "
              + arguments
              + ": "
              + result.result
              + ". Mend the value, or filter such rows out first");
    }
    return result.result;
  }
}
