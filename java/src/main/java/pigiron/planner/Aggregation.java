package pigiron.planner;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.pig.EvalFunc;
import org.apache.pig.FuncSpec;
import org.apache.pig.PigConfiguration;
import org.apache.pig.backend.executionengine.ExecException;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.ConstantExpression;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POProject;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POUserFunc;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POForEach;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POLocalRearrange;
import org.apache.pig.builtin.COUNT_STAR;
import org.apache.pig.data.DataType;
import org.apache.pig.impl.plan.PlanException;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.logical.relational.LOCogroup;
import org.apache.pig.newplan.logical.relational.LOForEach;
import org.apache.pig.newplan.logical.relational.LOJoin;
import pigiron.plan.Expr;
import pigiron.plan.Type;
import pigiron.rows.Form;
import pigiron.runtime.OverPartials;

/**
 * A GROUP whose bags only Pig's own aggregates use, and the FOREACH that calls them. Pig runs both,
 * but is given a partial result for each bundle of rows with one key, where it would build, sort
 * and combine a tuple for each row.
 */
final class Aggregation {
  /** These give the same in whatever order they see the rows. */
  private static final Pattern EXACT =
      Pattern.compile(
          "COUNT|COUNT_STAR|MIN|MAX|(Int|Long)(Sum|Avg)|(Int|Long|Float|Double|String)(Min|Max)");

  /** The last digits of these depend on the order. */
  private static final Pattern ROUNDED = Pattern.compile("SUM|AVG|(Float|Double)(Sum|Avg)");

  private static final int BAG = 1;

  final List<Column> key = new ArrayList<>();
  final List<Column> arguments = new ArrayList<>();
  final List<String> aggregates = new ArrayList<>();

  private final Relation input;
  private final boolean isReordered;

  /** Its own translation of the FOREACH is only looked at. */
  Aggregation(Script script, LOCogroup group, Relation input, POForEach foreach)
      throws Unsupported, ExecException {
    this.input = input;
    this.isReordered = script.lineage(group).stream().anyMatch(Aggregation::promisesNoOrder);
    for (PhysicalPlan plan : foreach.getInputPlans()) {
      for (PhysicalOperator op : plan) {
        Expressions.checkNotNested(op);
      }
      collect(plan.getLeaves().get(0));
    }
    if (aggregates.isEmpty()) {
      throw new Unsupported("Pig would use no combiner");
    }
  }

  /** Whether an operator is a GROUP of one input, which only a FOREACH uses. */
  static boolean mayStartAt(Script script, Operator op) {
    return op instanceof LOCogroup
        && script.inputs(op).size() == 1
        && script.scalars(op).isEmpty()
        && script.outputs(op).size() == 1
        && script.outputs(op).get(0) instanceof LOForEach
        && !script.conf.getBoolean(PigConfiguration.PIG_EXEC_NO_COMBINER, false);
  }

  private static boolean promisesNoOrder(Operator op) {
    return op instanceof LOJoin
        && ((LOJoin) op).getJoinType() != LOJoin.JOINTYPE.REPLICATED
        && !Joins.isMerge((LOJoin) op);
  }

  /** Pig's comparators differ on which floats are equal. */
  void addToKey(Column part) throws Unsupported {
    if (!part.form().isNative() || part.form() == Form.FLOAT || part.form() == Form.DOUBLE) {
      throw new Unsupported("only Pig can compare its keys");
    }
    key.add(new Column(part.expr.asValue(), part.encoding));
  }

  private void collect(PhysicalOperator op) throws Unsupported, ExecException {
    if (isAggregate(op)) {
      PhysicalOperator bag = Operands.of(op).get(0);
      EvalFunc<?> function = ((POUserFunc) op).getFunc();
      aggregates.add(function.getClass().getName());
      arguments.add(
          function instanceof COUNT_STAR
              ? new Column(Expr.constant(Type.INT, "null"), Form.INT)
              : input.column(Expressions.isColumn(bag) ? 0 : ((POProject) bag).getColumn()));
    } else if (Operands.of(op).isEmpty()
        && !(op instanceof ConstantExpression || isProjectionOf(op, 0))) {
      throw new Unsupported("it uses the bag, or the whole row");
    } else {
      for (PhysicalOperator operand : Operands.of(op)) {
        collect(operand);
      }
    }
  }

  /** Whether it calls one of the known functions on the bag, or on one column of it. */
  private boolean isAggregate(PhysicalOperator op) {
    if (!(op instanceof POUserFunc && Routines.isBuiltIn((POUserFunc) op))
        || Operands.of(op).size() != 1) {
      return false;
    }
    String name = ((POUserFunc) op).getFunc().getClass().getSimpleName();
    PhysicalOperator bag = Operands.of(op).get(0);
    PhysicalOperator whole =
        isOneField(bag) && !Expressions.isColumn(bag) ? Operands.of(bag).get(0) : bag;
    return (EXACT.matcher(name).matches() || (isReordered && ROUNDED.matcher(name).matches()))
        && Expressions.isColumn(whole)
        && isProjectionOf(whole, BAG);
  }

  private static boolean isOneField(PhysicalOperator op) {
    return op instanceof POProject
        && !((POProject) op).isProjectToEnd()
        && ((POProject) op).getColumns().size() == 1;
  }

  private static boolean isProjectionOf(PhysicalOperator op, int column) {
    return isOneField(op) && ((POProject) op).getColumns().get(0) == column;
  }

  /** Makes Pig's translation of the GROUP take its key from the first columns. */
  void adapt(PhysicalPlan plan, POLocalRearrange old) throws PlanException, ExecException {
    List<PhysicalPlan> parts = new ArrayList<>();
    for (Column part : key) {
      parts.add(Operands.planOf(Operands.projection(parts.size(), part.form().pigType)));
    }
    POLocalRearrange rearrange =
        new POLocalRearrange(Operands.newKey(), old.getRequestedParallelism());
    rearrange.addOriginalLocation(old.getAlias(), old.getOriginalLocations());
    rearrange.setPlans(parts);
    rearrange.setIndex(0);
    rearrange.setKeyType(old.getKeyType());
    rearrange.setResultType(DataType.TUPLE);
    plan.replace(old, rearrange);
  }

  /** Makes Pig's translation of the FOREACH aggregate the columns after the key. */
  void adapt(POForEach foreach) throws PlanException {
    Iterator<Integer> columns = Stream.iterate(key.size(), column -> column + 1).iterator();
    List<PhysicalPlan> plans = new ArrayList<>();
    for (PhysicalPlan old : foreach.getInputPlans()) {
      PhysicalPlan plan = new PhysicalPlan();
      adapt(old.getLeaves().get(0), plan, columns);
      plans.add(plan);
    }
    foreach.setInputPlans(plans);
  }

  private PhysicalOperator adapt(PhysicalOperator op, PhysicalPlan plan, Iterator<Integer> columns)
      throws PlanException {
    if (isAggregate(op)) {
      String aggregate = ((POUserFunc) op).getFunc().getClass().getName();
      FuncSpec spec = new FuncSpec(OverPartials.class.getName(), aggregate);
      POUserFunc call = new POUserFunc(Operands.newKey(), -1, null, spec);
      call.setResultType(op.getResultType());
      POProject bag = Operands.projection(BAG, DataType.BAG);
      POProject partials = Operands.projection(columns.next(), DataType.BAG);
      plan.add(bag);
      Operands.rewire(plan, partials, Collections.singletonList(bag));
      Operands.rewire(plan, call, Collections.singletonList(partials));
      return call;
    }
    List<PhysicalOperator> operands = new ArrayList<>();
    for (PhysicalOperator operand : Operands.of(op)) {
      operands.add(adapt(operand, plan, columns));
    }
    Operands.rewire(plan, op, operands);
    return op;
  }
}
