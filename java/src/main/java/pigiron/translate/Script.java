package pigiron.translate;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.pig.PigConfiguration;
import org.apache.pig.backend.hadoop.datastorage.ConfigurationUtil;
import org.apache.pig.impl.PigContext;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.impl.util.Utils;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.logical.expression.LogicalExpressionPlan;
import org.apache.pig.newplan.logical.expression.ScalarExpression;
import org.apache.pig.newplan.logical.expression.UserFuncExpression;
import org.apache.pig.newplan.logical.relational.LOCogroup;
import org.apache.pig.newplan.logical.relational.LOCross;
import org.apache.pig.newplan.logical.relational.LODistinct;
import org.apache.pig.newplan.logical.relational.LOFilter;
import org.apache.pig.newplan.logical.relational.LOForEach;
import org.apache.pig.newplan.logical.relational.LOGenerate;
import org.apache.pig.newplan.logical.relational.LOJoin;
import org.apache.pig.newplan.logical.relational.LOLimit;
import org.apache.pig.newplan.logical.relational.LONative;
import org.apache.pig.newplan.logical.relational.LORank;
import org.apache.pig.newplan.logical.relational.LOSort;
import org.apache.pig.newplan.logical.relational.LOSplit;
import org.apache.pig.newplan.logical.relational.LOSplitOutput;
import org.apache.pig.newplan.logical.relational.LOStore;
import org.apache.pig.newplan.logical.relational.LOStream;
import org.apache.pig.newplan.logical.relational.LOUnion;
import org.apache.pig.newplan.logical.relational.LogicalPlan;
import org.apache.pig.newplan.logical.relational.LogicalRelationalOperator;
import org.jspecify.annotations.Nullable;
import pigiron.settings.Settings;

/** A logical plan, its settings, and questions about its shape. */
public final class Script {
  public final LogicalPlan plan;
  public final PigContext pig;
  public final Configuration conf;

  /** Each after its inputs. */
  public final List<LogicalRelationalOperator> operators = new ArrayList<>();

  public final boolean isEnabled;
  public final boolean isStrict;

  public Script(LogicalPlan plan, PigContext pig) {
    this.plan = plan;
    this.pig = pig;
    conf = ConfigurationUtil.toConfiguration(pig.getProperties(), false);
    Settings.check(conf);
    isEnabled = Settings.isEnabled(conf);
    isStrict = Settings.isStrict(conf);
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

  public boolean isLocal() {
    return pig.getExecType().isLocal();
  }

  public List<Operator> inputs(Operator op) {
    return orEmpty(plan.getPredecessors(op));
  }

  public Operator input(Operator op) {
    return inputs(op).get(0);
  }

  public List<Operator> outputs(Operator op) {
    return orEmpty(plan.getSuccessors(op));
  }

  /** The stores of the scalars that an operator uses. */
  public List<Operator> scalars(Operator op) {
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

  /** Whether Pig may run the script in the client, as it does a DUMP of a few rows. */
  boolean mayBeFetched() {
    return conf.getBoolean(PigConfiguration.PIG_OPT_FETCH, true)
        && operators.stream()
            .noneMatch(
                op -> mayShuffle(op) || (op instanceof LOStore && !isTemporary((LOStore) op)));
  }

  static boolean isMerge(LOJoin op) {
    return op.getJoinType() == LOJoin.JOINTYPE.MERGE
        || op.getJoinType() == LOJoin.JOINTYPE.MERGESPARSE;
  }

  /** Whether an operator brings rows together from many tasks. */
  static boolean mayShuffle(Operator op) {
    return op instanceof LOJoin
        || op instanceof LOCogroup
        || op instanceof LOCross
        || op instanceof LODistinct
        || op instanceof LOSort
        || op instanceof LORank;
  }

  /**
   * Whether the script or its consumer can see which task gave each row of an operator, and in what
   * order.
   */
  boolean showsLayout(Operator op) {
    boolean isFree = Settings.isLayoutFree(conf);
    return flowsInto(op, next -> next instanceof LOStream || (!isFree && seesLayout(next)));
  }

  private static boolean seesLayout(Operator op) {
    return (op instanceof LOStore && !((LOStore) op).isTmpStore())
        || op instanceof LOLimit
        || (op instanceof LORank && ((LORank) op).isRowNumber())
        || op instanceof LONative;
  }

  /** Whether an operator's rows reach a {@code goal} without a shuffle on the way. */
  public boolean flowsInto(Operator op, Predicate<Operator> goal) {
    return reachable(op, this::outputs, Script::passesRowsOn).stream().anyMatch(goal);
  }

  /** The neighbours of {@code op}, and those of each neighbour that is to be passed through. */
  static Set<Operator> reachable(
      Operator op, Function<Operator, List<Operator>> neighbours, Predicate<Operator> passes) {
    Set<Operator> found = new LinkedHashSet<>();
    Deque<Operator> waiting = new ArrayDeque<>(neighbours.apply(op));
    while (!waiting.isEmpty()) {
      Operator next = waiting.pop();
      if (found.add(next) && passes.test(next)) {
        waiting.addAll(neighbours.apply(next));
      }
    }
    return found;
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
  public Set<Operator> lineage(Operator op) {
    Set<Operator> found = reachable(op, this::inputs, any -> true);
    found.add(op);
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
