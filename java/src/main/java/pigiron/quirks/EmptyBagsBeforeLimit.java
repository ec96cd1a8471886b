package pigiron.quirks;

import java.util.IdentityHashMap;
import java.util.Map;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POUserFunc;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhyPlanVisitor;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POFilter;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POForEach;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POLimit;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.impl.plan.DepthFirstWalker;
import pigiron.runtime.MayReturnEmptyBags;
import pigiron.translate.Operands;

/**
 * Pig's LIMIT counts a flattened empty bag as a row, so after a join function it would stop short.
 * A filter that passes everything hides those from it.
 */
public final class EmptyBagsBeforeLimit extends PhyPlanVisitor {
  private final IdentityHashMap<POLimit, PhysicalPlan> limits = new IdentityHashMap<>();
  private boolean callsJoinFunction;

  private EmptyBagsBeforeLimit(PhysicalPlan plan) {
    super(plan, new DepthFirstWalker<>(plan));
  }

  public static PhysicalPlan guarded(PhysicalPlan plan) throws FrontendException {
    EmptyBagsBeforeLimit found = new EmptyBagsBeforeLimit(plan);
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
      POFilter filter = Operands.passThrough();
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
    callsJoinFunction |= call.getFunc() instanceof MayReturnEmptyBags;
  }
}
