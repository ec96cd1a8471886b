package pigiron.runtime;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.pig.EvalFunc;
import org.apache.pig.FuncSpec;
import org.apache.pig.backend.executionengine.ExecException;
import org.apache.pig.backend.hadoop.executionengine.fetch.FetchOptimizer;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.UDFFinishVisitor;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.POStatus;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.Result;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POProject;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POUserFunc;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhyPlanVisitor;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.PODemux;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POForEach;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POLimit;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POMergeJoin;
import org.apache.pig.data.DataBag;
import org.apache.pig.data.DataType;
import org.apache.pig.data.Tuple;
import org.apache.pig.impl.plan.OperatorKey;
import org.apache.pig.impl.plan.PlanException;
import org.apache.pig.impl.plan.VisitorException;
import org.jspecify.annotations.Nullable;

/**
 * An operator that may give any number of tuples for one, and more when its input ends.
 *
 * <p>To Pig's compilers it is a FOREACH that flattens an unknown UDF, so they leave it alone, ship
 * its files and tell it when the input has ended. A real UDF would lose rows at that point, or
 * under LIMIT.
 */
public abstract class BufferingOperator extends POForEach {
  private static final long serialVersionUID = 1L;

  private static final String REMEDY = ", so rows would be lost. SET pigiron.enabled false";

  private transient boolean hasInput;
  private transient boolean hasEnded;
  private transient boolean isDrained;

  /** Hadoop runs Pig's cleanup after a failure, and reports what that throws in its place. */
  private transient @Nullable ExecException failure;

  @SuppressWarnings("this-escape")
  protected BufferingOperator(OperatorKey key) {
    super(key);
    setResultType(DataType.BAG);
  }

  /** Sets the inner plans: those that Pig must know of, after the one that makes this opaque. */
  protected final void declare(List<PhysicalPlan> callbacks, List<String> cacheFiles) {
    POUserFunc marker = new POUserFunc(newKey(), -1, null, new FuncSpec(Marker.class.getName()));
    marker.setResultType(DataType.BAG);
    marker.setCacheFiles(cacheFiles);
    POProject row = new POProject(newKey());
    row.setStar(true);
    row.setResultType(DataType.TUPLE);
    PhysicalPlan opaque = new PhysicalPlan();
    opaque.add(row);
    try {
      opaque.addAsLeaf(marker);
    } catch (PlanException e) {
      throw new IllegalStateException(e);
    }
    List<PhysicalPlan> plans = new ArrayList<>(callbacks);
    plans.add(0, opaque);
    opsToBeReset = new ArrayList<>();
    setUpFlattens(Collections.nCopies(plans.size(), true));
    setInputPlans(plans);
  }

  protected final OperatorKey newKey() {
    return OperatorKey.genOpKey(mKey.scope);
  }

  protected abstract void accept(Tuple input) throws IOException;

  protected abstract void end() throws IOException;

  /** The next tuple, or null if there is none until the next call of either method above. */
  protected abstract @Nullable Tuple next() throws IOException;

  protected abstract BufferingOperator copy() throws CloneNotSupportedException;

  @Override
  public final Result getNextTuple() throws ExecException {
    if (failure != null) {
      throw failure;
    }
    try {
      while (true) {
        Tuple output = hasInput ? next() : null;
        if (output != null) {
          return new Result(POStatus.STATUS_OK, output);
        }
        isDrained = hasEnded;
        Result input = processInput();
        if (input.returnStatus == POStatus.STATUS_OK) {
          if (hasEnded) {
            throw new IOException(name() + " got a row after its input had ended" + REMEDY);
          }
          hasInput = true;
          accept((Tuple) input.result);
        } else if (input.returnStatus == POStatus.STATUS_EOP
            && hasInput
            && !hasEnded
            && parentPlan.endOfAllInput) {
          hasEnded = true;
          end();
          drainMergedBranch();
        } else if (input.returnStatus != POStatus.STATUS_NULL) {
          return input;
        }
      }
    } catch (IOException | RuntimeException | Error e) {
      OpenStages.closeThisThreads();
      String message = "in " + getAlias() + ": " + (e instanceof IOException ? e.getMessage() : e);
      failure =
          e instanceof ExecException ? (ExecException) e : new ExecException(message, 2997, e);
      throw failure;
    }
  }

  /**
   * Where Pig 0.17 has merged several reducers into one, it takes a single row from each when the
   * input ends (PIG-4548). So this pulls the rest through the operators that follow it.
   */
  private void drainMergedBranch() throws ExecException {
    PhysicalPlan branch = planWithin(parentPlan);
    if (branch == null || branch.equals(parentPlan)) {
      return;
    }
    Result last;
    do {
      last = branch.getLeaves().get(0).getNextTuple();
      if (last.returnStatus == POStatus.STATUS_ERR) {
        throw new ExecException("a row of " + getAlias() + " failed: " + last.result);
      }
    } while (last.returnStatus != POStatus.STATUS_EOP);
  }

  /** The plan that holds this operator: {@code outer} itself, or one of its merged reducers. */
  private @Nullable PhysicalPlan planWithin(PhysicalPlan outer) {
    for (PhysicalOperator leaf : outer.getLeaves()) {
      if (leaf instanceof PODemux) {
        return ((PODemux) leaf)
            .getPlans().stream()
                .map(this::planWithin)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
      }
    }
    return equals(outer.getOperator(mKey)) ? outer : null;
  }

  @Override
  public final boolean needEndOfAllInputProcessing() {
    return true;
  }

  @Override
  public final void visit(PhyPlanVisitor visitor) throws VisitorException {
    if (visitor.getClass().getEnclosingClass() == FetchOptimizer.class) {
      // Fetch mode never says that the input has ended. It declines a plan with a SPLIT.
      visitor.visitSplit(null);
      return;
    }
    super.visit(visitor);
    // Every engine runs this visitor as a task ends, before the task's output is committed.
    if (visitor instanceof UDFFinishVisitor && mayHoldWantedRows()) {
      throw new VisitorException(
          "the task ended before " + name() + " had given up its rows" + REMEDY, 2997);
    }
  }

  private boolean mayHoldWantedRows() {
    return hasInput && !isDrained && !(parentPlan.endOfAllInput && feedsEarlyEnd(this));
  }

  /** A LIMIT that is full, or a merge join whose right side has run out, asks for no more rows. */
  private boolean feedsEarlyEnd(PhysicalOperator op) {
    List<PhysicalOperator> successors =
        Optional.ofNullable(planWithin(parentPlan)).orElse(parentPlan).getSuccessors(op);
    return successors != null
        && successors.stream()
            .anyMatch(next ->
                next instanceof POLimit || next instanceof POMergeJoin || feedsEarlyEnd(next));
  }

  @Override
  public final POForEach clone() throws CloneNotSupportedException {
    BufferingOperator copy = copy();
    copy.addOriginalLocation(alias, getOriginalLocations());
    return copy;
  }

  /**
   * What Pig takes such an operator for. Pig finishes it when the task ends, also if LIMIT ended it
   * early.
   */
  public static final class Marker extends EvalFunc<DataBag> {
    @Override
    public DataBag exec(Tuple input) throws IOException {
      throw new IOException(
          "Pig ran an operator of Pigiron's as a FOREACH. SET pigiron.enabled false");
    }

    @Override
    public void finish() {
      OpenStages.closeThisThreads();
    }
  }
}
