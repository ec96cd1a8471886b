package pigiron.cli.survey;

import static pigiron.cli.script.Plans.all;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.pig.data.DataType;
import org.apache.pig.impl.builtin.IdentityColumn;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.OperatorPlan;
import org.apache.pig.newplan.logical.expression.LogicalExpression;
import org.apache.pig.newplan.logical.expression.LogicalExpressionPlan;
import org.apache.pig.newplan.logical.expression.ProjectExpression;
import org.apache.pig.newplan.logical.expression.UserFuncExpression;
import org.apache.pig.newplan.logical.relational.LOCogroup;
import org.apache.pig.newplan.logical.relational.LOFilter;
import org.apache.pig.newplan.logical.relational.LOForEach;
import org.apache.pig.newplan.logical.relational.LOGenerate;
import org.apache.pig.newplan.logical.relational.LOLimit;
import org.apache.pig.newplan.logical.relational.LOLoad;
import org.apache.pig.newplan.logical.relational.LORank;
import org.apache.pig.newplan.logical.relational.LOSort;
import org.apache.pig.newplan.logical.relational.LOSplit;
import org.apache.pig.newplan.logical.relational.LOSplitOutput;
import org.apache.pig.newplan.logical.relational.LOStore;
import org.apache.pig.newplan.logical.relational.LOStream;
import org.apache.pig.newplan.logical.relational.LogicalPlan;
import org.apache.pig.newplan.logical.relational.LogicalRelationalOperator;
import org.apache.pig.newplan.logical.relational.LogicalSchema;

/** Finds the results of a plan that depend on an order that Pig does not promise. */
final class OrderDependence {
  private static final String BUILT_IN = "org.apache.pig.builtin.";

  private final LogicalPlan plan;
  private final List<String> found = new ArrayList<>();

  private OrderDependence(LogicalPlan plan) {
    this.plan = plan;
  }

  static List<String> in(LogicalPlan plan) throws FrontendException {
    OrderDependence search = new OrderDependence(plan);
    for (LogicalRelationalOperator op : all(plan, LogicalRelationalOperator.class)) {
      search.check(op);
    }
    return search.found;
  }

  private void check(LogicalRelationalOperator op) throws FrontendException {
    String alias = String.valueOf(op.getAlias());
    checkLimit(plan, op, "", alias);
    if (op instanceof LOForEach) {
      checkNested((LOForEach) op, alias, followsGroup(op));
    } else if (op instanceof LORank && ((LORank) op).isRowNumber() && !hasPromisedOrder(op)) {
      add("RANK without BY", alias);
    } else if (op instanceof LOStream && !hasPromisedOrder(op)) {
      add("STREAM of unsorted rows", alias);
    } else if (op instanceof LOStore && !((LOStore) op).isTmpStore() && storesUnsortedBag(op)) {
      add("a stored bag", alias);
    }
  }

  /** Pig's optimiser has folded most LIMITs that follow an ORDER into it. */
  private void checkLimit(OperatorPlan within, Operator op, String prefix, String alias) {
    if (op instanceof LOLimit && !(orderedBy(within, op) instanceof LOSort)) {
      add(prefix + "LIMIT without ORDER", alias);
    } else if (op instanceof LOLimit || (op instanceof LOSort && ((LOSort) op).getLimit() >= 0)) {
      add("ties at a " + prefix + "LIMIT", alias);
    }
  }

  private void checkNested(LOForEach block, String alias, boolean isGrouped)
      throws FrontendException {
    LogicalPlan inner = block.getInnerPlan();
    for (Operator op : all(inner, Operator.class)) {
      checkLimit(inner, op, "nested ", alias);
      if (op instanceof LOForEach) {
        checkNested((LOForEach) op, alias, isGrouped);
      } else if (op instanceof LOGenerate && isGrouped) {
        for (LogicalExpressionPlan output : ((LOGenerate) op).getOutputPlans()) {
          for (UserFuncExpression call : all(output, UserFuncExpression.class)) {
            checkCall(inner, call, alias);
          }
        }
      }
    }
  }

  private void checkCall(LogicalPlan inner, UserFuncExpression call, String alias)
      throws FrontendException {
    String name = call.getEvalFunc().getClass().getName().replace(BUILT_IN, "");
    // Pig itself wraps a column that is generated twice in IdentityColumn.
    boolean isBuiltIn =
        call.getEvalFunc().getClass().getName().startsWith(BUILT_IN)
            || call.getEvalFunc() instanceof IdentityColumn;
    for (LogicalExpression argument : call.getArguments()) {
      if (argument.getType() != DataType.BAG || isSorted(inner, argument)) {
        continue;
      }
      if (name.matches("SUM|AVG|(Double|Float)(Sum|Avg)")) {
        add("last digits of a SUM or AVG", alias);
      } else if (name.equals("TOP")) {
        add("ties in TOP", alias);
      } else if (!isBuiltIn || name.matches("BagTo(String|Tuple)|TOMAP")) {
        add(name + " of an unsorted bag", alias);
      }
    }
  }

  private static boolean isSorted(LogicalPlan inner, Operator bag) throws FrontendException {
    if (bag instanceof ProjectExpression) {
      Operator source = ((ProjectExpression) bag).findReferent();
      return (keepsOrder(source) ? orderedBy(inner, source) : source) instanceof LOSort;
    }
    // A cast, or a choice of columns such as sorted.price, keeps the order of its operand.
    List<Operator> operands = bag.getPlan().getSuccessors(bag);
    return operands != null && operands.size() == 1 && isSorted(inner, operands.get(0));
  }

  private boolean storesUnsortedBag(LogicalRelationalOperator store) throws FrontendException {
    LogicalSchema schema = store.getSchema();
    return schema != null
        && schema.getFields().stream().anyMatch(field -> field.type == DataType.BAG)
        && followsGroup(store)
        && !follows(
            store,
            op ->
                op instanceof LOForEach
                    && !all(((LOForEach) op).getInnerPlan(), LOSort.class).isEmpty());
  }

  private boolean hasPromisedOrder(Operator op) {
    Operator source = orderedBy(plan, op);
    return source instanceof LOSort || source instanceof LOLoad;
  }

  /** The nearest operator before {@code op} that decides the order of its rows. */
  private static Operator orderedBy(OperatorPlan within, Operator op) {
    Operator input = within.getPredecessors(op).get(0);
    return keepsOrder(input) ? orderedBy(within, input) : input;
  }

  private static boolean keepsOrder(Operator op) {
    return op instanceof LOForEach
        || op instanceof LOFilter
        || op instanceof LOLimit
        || op instanceof LOSplit
        || op instanceof LOSplitOutput;
  }

  private boolean followsGroup(Operator op) {
    return follows(op, LOCogroup.class::isInstance);
  }

  private boolean follows(Operator op, Predicate<Operator> isWanted) {
    List<Operator> earlier = new ArrayList<>();
    earlier.add(op);
    for (int i = 0; i < earlier.size(); i++) {
      List<Operator> inputs = plan.getPredecessors(earlier.get(i));
      if (inputs != null) {
        inputs.stream().filter(input -> !earlier.contains(input)).forEach(earlier::add);
      }
    }
    return earlier.stream().skip(1).anyMatch(isWanted);
  }

  private void add(String what, String alias) {
    found.add(what + " (" + alias + ")");
  }
}
