package pigiron.planner;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.pig.backend.hadoop.datastorage.ConfigurationUtil;
import org.apache.pig.impl.PigContext;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.impl.util.Utils;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.logical.expression.LogicalExpressionPlan;
import org.apache.pig.newplan.logical.expression.ScalarExpression;
import org.apache.pig.newplan.logical.expression.UserFuncExpression;
import org.apache.pig.newplan.logical.relational.LOCogroup;
import org.apache.pig.newplan.logical.relational.LOFilter;
import org.apache.pig.newplan.logical.relational.LOForEach;
import org.apache.pig.newplan.logical.relational.LOGenerate;
import org.apache.pig.newplan.logical.relational.LOJoin;
import org.apache.pig.newplan.logical.relational.LOSplit;
import org.apache.pig.newplan.logical.relational.LOSplitOutput;
import org.apache.pig.newplan.logical.relational.LOStore;
import org.apache.pig.newplan.logical.relational.LOUnion;
import org.apache.pig.newplan.logical.relational.LogicalPlan;
import org.apache.pig.newplan.logical.relational.LogicalRelationalOperator;
import org.jspecify.annotations.Nullable;
import pigiron.settings.Settings;

/** A logical plan, its settings, and questions about its shape. */
final class Script {
  final LogicalPlan plan;
  final PigContext pig;
  final Configuration conf;

  /** Each after its inputs. */
  final List<LogicalRelationalOperator> operators = new ArrayList<>();

  final boolean isEnabled;
  final boolean isStrict;
  final long memory;
  final long largestBroadcast;

  Script(LogicalPlan plan, PigContext pig) {
    this.plan = plan;
    this.pig = pig;
    conf = ConfigurationUtil.toConfiguration(pig.getProperties(), false);
    Settings.check(conf);
    isEnabled = Settings.isEnabled(conf);
    isStrict = Settings.isStrict(conf);
    memory = Settings.memoryExpected(conf, isLocal());
    largestBroadcast = Settings.largestBroadcast(conf);
    Settings.largestRecord(conf);
    Set<Operator> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    plan.getSinks().forEach(sink -> addInOrder(sink, seen));
  }

  private void addInOrder(Operator op, Set<Operator> seen) {
    if (seen.add(op)) {
      inputs(op).forEach(input -> addInOrder(input, seen));
      scalars(op).forEach(store -> addInOrder(store, seen));
      operators.add((LogicalRelationalOperator) op);
    }
  }

  boolean isLocal() {
    return pig.getExecType().isLocal();
  }

  List<Operator> inputs(Operator op) {
    return orEmpty(plan.getPredecessors(op));
  }

  Operator input(Operator op) {
    return inputs(op).get(0);
  }

  List<Operator> outputs(Operator op) {
    return orEmpty(plan.getSuccessors(op));
  }

  /** The stores of the scalars that an operator uses. */
  List<Operator> scalars(Operator op) {
    List<Operator> stores = new ArrayList<>(orEmpty(plan.getSoftLinkPredecessors(op)));
    // The copies that Pig makes of a filter, to push it above a UNION, have no soft links.
    if (op instanceof LOFilter) {
      for (Iterator<Operator> parts = ((LOFilter) op).getFilterPlan().getOperators();
          parts.hasNext(); ) {
        Operator part = parts.next();
        Operator store =
            part instanceof ScalarExpression
                ? ((ScalarExpression) part).getImplicitReferencedOperator()
                : null;
        if (store != null && !stores.contains(store)) {
          stores.add(store);
        }
      }
    }
    return stores;
  }

  private static List<Operator> orEmpty(@Nullable List<Operator> operators) {
    return operators == null ? Collections.emptyList() : new ArrayList<>(operators);
  }

  /** Whether a store is Pig's own, for a scalar or a DUMP. */
  boolean isTemporary(LOStore store) {
    return store.isTmpStore()
        || store.getStoreFunc().getClass() == Utils.getTmpFileStorageClass(pig.getProperties());
  }

  /** Whether an operator's rows reach a {@code goal} without a shuffle on the way. */
  boolean flowsInto(Operator op, Predicate<Operator> goal) {
    return outputs(op).stream()
        .anyMatch(next -> goal.test(next) || (passesRowsOn(next) && flowsInto(next, goal)));
  }

  private static boolean passesRowsOn(Operator op) {
    return op instanceof LOFilter
        || op instanceof LOForEach
        || op instanceof LOSplit
        || op instanceof LOSplitOutput
        || op instanceof LOUnion
        || (op instanceof LOJoin && ((LOJoin) op).getJoinType() == LOJoin.JOINTYPE.REPLICATED);
  }

  /** The operator and all that it is computed from. */
  Set<Operator> lineage(Operator op) {
    Set<Operator> found = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Operator> waiting = new ArrayDeque<>(Collections.singleton(op));
    while (!waiting.isEmpty()) {
      Operator next = waiting.pop();
      if (found.add(next)) {
        waiting.addAll(inputs(next));
      }
    }
    return found;
  }

  /** The calls of functions in a FOREACH, nested blocks included. */
  static List<UserFuncExpression> calls(Operator op) throws FrontendException {
    List<UserFuncExpression> calls = new ArrayList<>();
    if (op instanceof LOForEach) {
      for (Iterator<Operator> inner = ((LOForEach) op).getInnerPlan().getOperators();
          inner.hasNext(); ) {
        calls.addAll(calls(inner.next()));
      }
    } else if (op instanceof LOGenerate) {
      for (LogicalExpressionPlan output : ((LOGenerate) op).getOutputPlans()) {
        for (Iterator<Operator> parts = output.getOperators(); parts.hasNext(); ) {
          Operator part = parts.next();
          if (part instanceof UserFuncExpression) {
            calls.add((UserFuncExpression) part);
          }
        }
      }
    }
    return calls;
  }

  /** Some of Pig's operators depend on exactly how their input is read, or on when it ends. */
  void checkRewritable() throws Unsupported, FrontendException {
    for (Operator op : operators) {
      if (op instanceof LOCogroup
          && ((LOCogroup) op).getGroupType() != LOCogroup.GROUPTYPE.REGULAR) {
        throw new Unsupported("a 'collected' or 'merge' GROUP needs Pig's own loading");
      }
      for (UserFuncExpression call : calls(op)) {
        if (call.getEvalFunc().needEndOfAllInputProcessing()) {
          throw new Unsupported(
              call.getFuncSpec().getClassName() + " buffers rows until its input ends");
        }
      }
    }
  }
}
