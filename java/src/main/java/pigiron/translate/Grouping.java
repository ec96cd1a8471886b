package pigiron.translate;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.pig.newplan.logical.relational.LOCogroup;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.values.Type;

/**
 * What a GROUP or a COGROUP was made of, so that functions of its bags can be computed without
 * them.
 */
final class Grouping {
  final LOCogroup op;

  /** The rows of each bag. */
  final List<Relation> inputs;

  final Key key;

  /** Whether some of the groups have been dropped. */
  final boolean isFiltered;

  Grouping(LOCogroup op, List<Relation> inputs, Key key, boolean isFiltered) {
    this.op = op;
    this.inputs = inputs;
    this.key = key;
    this.isFiltered = isFiltered;
  }

  Grouping filtered() {
    return new Grouping(op, inputs, key, true);
  }

  /** A function of {@code value} over one input's rows of each group, or over its distinct ones. */
  Expr accumulated(
      PlanBuilder plan, int input, Type type, Object function, Expr value, List<Expr> distinct) {
    List<Integer> keys = new ArrayList<>();
    distinct.forEach(part -> keys.add(plan.id(onAllRows(plan, input, part))));
    if (!distinct.isEmpty() && inputs.size() > 1) {
      // This tells a row of nulls from a row of another input.
      keys.add(plan.id(onAllRows(plan, input, plan.once(Expr.integer(Type.BOOLEAN, 1)))));
    }
    Object members =
        Json.object(
            "function",
            function,
            "value",
            plan.id(onAllRows(plan, input, value)),
            "distinct",
            keys);
    return plan.define(Expr.of(type, Json.object("accumulated", members)));
  }

  /**
   * A COGROUP aggregates the union of its inputs, where one input's value is null in the others.
   */
  private Expr onAllRows(PlanBuilder plan, int input, Expr value) {
    if (inputs.size() == 1) {
      return value;
    }
    List<Expr> sources =
        new ArrayList<>(
            Collections.nCopies(inputs.size(), plan.once(Expr.constant(value.type, "null"))));
    sources.set(input, value);
    return plan.merged(sources);
  }
}
