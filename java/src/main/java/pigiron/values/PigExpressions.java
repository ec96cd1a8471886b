package pigiron.values;

import java.io.IOException;
import java.util.stream.Collectors;
import org.apache.pig.FuncSpec;
import org.apache.pig.ResourceSchema;
import org.apache.pig.backend.executionengine.ExecException;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.POStatus;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.Result;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POCast;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POProject;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POUserFunc;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.util.PlanHelper;
import org.apache.pig.data.Tuple;
import org.apache.pig.impl.plan.OperatorKey;
import org.jspecify.annotations.Nullable;

/** Runs Pig's own expressions on a tuple of arguments. */
public final class PigExpressions {
  private PigExpressions() {}

  /** The cast of a tuple's one field. Bytes are converted as PigStorage's are. */
  public static PhysicalPlan cast(byte from, ResourceSchema.ResourceFieldSchema to)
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

  static @Nullable Object evaluate(PhysicalPlan plan, Tuple arguments) throws IOException {
    plan.attachInput(arguments);
    PhysicalOperator leaf = plan.getLeaves().get(0);
    Result result;
    try {
      result = leaf.getNext(leaf.getResultType());
    } catch (Error e) {
      // Pig names the function only when it throws an exception.
      String functions =
          PlanHelper.getPhysicalOperators(plan, POUserFunc.class).stream()
              .map(call -> call.getFuncSpec().getClassName())
              .collect(Collectors.joining(" or "));
      throw new IOException((functions.isEmpty() ? leaf.name() : functions) + " threw " + e, e);
    }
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
