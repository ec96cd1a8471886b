package pigiron.planner;

import java.util.IdentityHashMap;
import java.util.Map;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.ConstantExpression;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.PONot;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POUserFunc;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhyPlanVisitor;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POFilter;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POForEach;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POLimit;
import org.apache.pig.data.DataType;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.impl.plan.DepthFirstWalker;
import org.apache.pig.impl.plan.OperatorKey;
import pigiron.runtime.Sparse;

/**
 * Pig's LIMIT counts a flattened empty bag as a row, so after a join function it would stop short.
 * A filter that passes everything hides those from it.
 */
final class Limits extends PhyPlanVisitor {
  private final IdentityHashMap<POLimit, PhysicalPlan> limits = new IdentityHashMap<>();
  private boolean callsJoinFunction;

  private Limits(PhysicalPlan plan) {
    super(plan, new DepthFirstWalker<>(plan));
  }

  static PhysicalPlan guarded(PhysicalPlan plan) throws FrontendException {
    Limits found = new Limits(plan);
    found.visit();
    if (found.callsJoinFunction) {
      for (Map.Entry<POLimit, PhysicalPlan> limit : found.limits.entrySet()) {
        guard(limit.getKey(), limit.getValue());
      }
    }
    return plan;
  }

  private static void guard(POLimit limit, PhysicalPlan plan) throws FrontendException {
    PhysicalOperator input = plan.getPredecessors(limit).get(0);
    if (input instanceof POForEach) {
      // Pig would remove a filter by the constant true.
      ConstantExpression never = new ConstantExpression(OperatorKey.genOpKey(Wiring.SCOPE));
      never.setValue(false);
      never.setResultType(DataType.BOOLEAN);
      PONot always = new PONot(OperatorKey.genOpKey(Wiring.SCOPE));
      always.setExpr(never);
      always.setResultType(DataType.BOOLEAN);
      PhysicalPlan condition = new PhysicalPlan();
      condition.add(never);
      condition.addAsLeaf(always);
      POFilter filter = new POFilter(OperatorKey.genOpKey(Wiring.SCOPE));
      filter.setPlan(condition);
      filter.setResultType(DataType.BAG);
      plan.add(filter);
      plan.disconnect(input, limit);
      plan.connect(input, filter);
      plan.connect(filter, limit);
    }
  }

  @Override
  public void visitLimit(POLimit limit) {
    limits.put(limit, mCurrentWalker.getPlan());
  }

  @Override
  public void visitUserFunc(POUserFunc call) {
    callsJoinFunction |= call.getFunc() instanceof Sparse;
  }
}
