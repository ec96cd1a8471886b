package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POAnd;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.PONot;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POProject;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POUserFunc;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POFilter;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POForEach;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.logical.relational.LOCogroup;
import org.apache.pig.newplan.logical.relational.LOFilter;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.values.Type;
import pigiron.values.ValueEncoding;

/**
 * A COGROUP that is really a join. As one, it makes no bags, and a small input can be replicated.
 * If its bags are only flattened side by side, it is an inner join. If one of two is instead only
 * tested for rows, by IsEmpty or INNER, it is a semi-join or an anti-join.
 */
final class CogroupJoin {
  private final Context context;
  private final LOCogroup op;
  private final Grouping grouping;

  /** For each input, whether a group is kept only with rows of it, only without, or either way. */
  private final List<@Nullable Boolean> needsRows = new ArrayList<>();

  private CogroupJoin(Context context, Grouping grouping) {
    this.context = context;
    this.op = grouping.op;
    this.grouping = grouping;
    for (boolean isInner : op.getInner()) {
      needsRows.add(isInner ? Boolean.TRUE : null);
    }
  }

  /** The rows of a FOREACH over the groups; null if it is no join. */
  static @Nullable Relation translate(Context context, Grouping grouping, Operator foreach)
      throws IOException {
    CogroupJoin join = new CogroupJoin(context, grouping);
    try {
      Operator step = context.script.input(foreach);
      for (; step instanceof LOFilter; step = context.script.input(step)) {
        join.require(Operands.result(((POFilter) context.scratch.of(step)).getPlan()), true);
      }
      return step.equals(grouping.op) ? join.of((POForEach) context.scratch.of(foreach)) : null;
    } catch (Unsupported needsBags) {
      return null;
    }
  }

  /** Notes what follows from a condition's being {@code truth}, if it only tests bags for rows. */
  private void require(PhysicalOperator condition, boolean truth) throws Unsupported {
    List<PhysicalOperator> operands = Operands.of(condition);
    if (condition instanceof PONot || (condition instanceof POAnd && truth)) {
      for (PhysicalOperator operand : operands) {
        require(operand, truth != condition instanceof PONot);
      }
      return;
    }
    NestedBag bag =
        condition instanceof POUserFunc
                && Callbacks.builtInName((POUserFunc) condition).equals("IsEmpty")
            ? NestedBag.of(operands.get(0))
            : null;
    if (bag == null || !bag.steps.isEmpty() || needsRows.set(bag.input, !truth) != null) {
      throw new Unsupported("its groups are filtered by more than having rows");
    }
  }

  /** Throws unless each item is the key or flattens a later bag, perhaps after a projection. */
  private Relation of(POForEach foreach) throws Unsupported, IOException {
    List<@Nullable NestedBag> bags = new ArrayList<>();
    List<Integer> flattened = new ArrayList<>();
    for (int item = 0; item < foreach.getInputPlans().size(); item++) {
      PhysicalOperator result = Operands.result(foreach.getInputPlans().get(item));
      NestedBag bag = NestedBag.of(result);
      bags.add(bag);
      if (bag == null && Expressions.isColumn(result) && !((POProject) result).isProjectToEnd()) {
        continue;
      } else if (bag == null
          || flattened.stream().anyMatch(earlier -> earlier >= bag.input)
          || Boolean.FALSE.equals(needsRows.get(bag.input))
          || !foreach.getToBeFlattened().get(item)
          || !bag.isProjection()) {
        throw new Unsupported("it does more than flatten the bags");
      }
      flattened.add(bag.input);
    }
    int tested = tested(flattened);
    boolean isAnti = tested >= 0 && Boolean.FALSE.equals(needsRows.get(tested));

    List<Key> keys = Joins.keys(context, op, op.getExpressionPlans()::get, grouping.inputs);
    if (!Column.encodings(keys.get(0).columns()).stream().allMatch(ValueEncoding::isSimple)) {
      throw new Unsupported("a join compares such keys by other rules");
    }
    List<Object> sides = new ArrayList<>();
    for (int side = 0; side < keys.size(); side++) {
      Map<String, @Nullable Object> members =
          Joins.side(context, op, side, keys.get(side), isAnti && side != tested);
      members.put("isOnlyTested", side == tested);
      sides.add(members);
    }
    PlanBuilder plan = context.plan;
    List<Column> items = new ArrayList<>();
    int first = flattened.get(0);
    for (NestedBag bag : bags) {
      items.add(
          bag != null
              ? rows(bag)
              : grouping.key.asGroup(
                  Column.map(
                      keys.get(first).columns(),
                      part -> part.with(plan.carried(first, part.expr)))));
    }
    Relation joined =
        Joins.join(
            context,
            op,
            Json.object("asked", "plain", "sides", sides),
            grouping.inputs,
            Collections.singletonList(Column.tuple(items)));
    if (isAnti) {
      Expr match = plan.carried(tested, Expr.integer(Type.BOOLEAN, 1));
      joined = Steps.where(plan, joined, Expr.of(Type.BOOLEAN, "isNull", match));
    }
    return Flattening.apply(plan, Steps.project(plan, joined, items), foreach);
  }

  /**
   * The input that is only tested, or -1 if all are flattened. Where the parts can be seen, no join
   * could be replicated, and the COGROUP shuffles each tested key only once for each task.
   */
  private int tested(List<Integer> flattened) throws Unsupported, IOException {
    if (flattened.size() == needsRows.size()) {
      return -1;
    } else if (flattened.size() != 1
        || needsRows.size() != 2
        || needsRows.get(1 - flattened.get(0)) == null
        || context.script.showsLayout(op)) {
      throw new Unsupported("it does not flatten every bag");
    }
    return 1 - flattened.get(0);
  }

  /** One of a bag's rows, on the rows of the join. */
  private Column rows(NestedBag bag) throws Unsupported, IOException {
    Relation rows = grouping.inputs.get(bag.input);
    for (PhysicalOperator step : bag.steps) {
      rows =
          Steps.project(
              context.plan, rows, NestedBag.projection(context.expressions(op, rows), step));
    }
    return Column.concatenation(
        Collections.singletonList(Joins.carried(context.plan, bag.input, rows, 0, true)));
  }
}
