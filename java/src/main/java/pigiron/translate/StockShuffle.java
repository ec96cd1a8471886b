package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.pig.Accumulator;
import org.apache.pig.PigConfiguration;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POProject;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POForEach;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POUnion;
import org.apache.pig.backend.hadoop.executionengine.util.AccumulatorOptimizerUtil;
import org.apache.pig.backend.hadoop.executionengine.util.CombinerOptimizerUtil;
import org.apache.pig.backend.hadoop.executionengine.util.SecondaryKeyOptimizerUtil;
import org.apache.pig.data.DataType;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.logical.expression.LogicalExpressionPlan;
import org.apache.pig.newplan.logical.expression.UserFuncExpression;
import org.apache.pig.newplan.logical.relational.LOCogroup;
import org.apache.pig.newplan.logical.relational.LOFilter;
import org.apache.pig.newplan.logical.relational.LOForEach;
import org.apache.pig.newplan.logical.relational.LOJoin;
import org.apache.pig.newplan.logical.relational.LOLimit;
import org.apache.pig.newplan.logical.relational.LOLoad;
import org.apache.pig.newplan.logical.relational.LOSort;
import org.apache.pig.newplan.logical.relational.LogicalRelationalOperator;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.settings.Settings;

/** What stock Pig's shuffle does to keys and rows, where a script can see it. */
final class StockShuffle {
  private StockShuffle() {}

  /** An empty key, which sorts as that of stock's GROUP, DISTINCT or JOIN does. */
  static Key key(Context context, LogicalRelationalOperator op, boolean isTuple)
      throws IOException {
    Script script = context.script;
    // Tez compares values only where it merges several inputs.
    boolean isByValue =
        Settings.isTez(script.conf)
            && (script.inputs(op).size() > 1 || followsUnionOfVertices(script, op));
    return new Key(
        context.plan,
        isTuple,
        !isByValue
            && !(op instanceof LOCogroup && context.reducer((LOCogroup) op).usesSecondarySort));
  }

  /** Tez has none if the sending vertex is an ORDER's, or if the reducer also takes a broadcast. */
  private static boolean allowsSecondarySort(Script script, LOCogroup op) {
    Predicate<Operator> isStep =
        next -> next instanceof LOFilter || next instanceof LOForEach || staysInTask(next);
    Operator sender = script.input(op);
    while (isStep.test(sender)) {
      sender = script.input(sender);
    }
    if (sender instanceof LOSort) {
      LOSort sort = (LOSort) sender;
      int asked = sort.getRequestedParallelism();
      // Otherwise a further vertex applies the limit.
      if (sort.getLimit() < 0 || (asked > 0 ? asked : script.pig.defaultParallel) == 1) {
        return false;
      }
    }
    Operator last = op;
    while (script.outputs(last).size() == 1) {
      Operator next = script.outputs(last).get(0);
      if (!isStep.test(next) || !script.input(next).equals(last)) {
        break;
      } else if (staysInTask(next) || !script.scalars(next).isEmpty()) {
        return false;
      }
      last = next;
    }
    return true;
  }

  private static boolean followsUnionOfVertices(Script script, Operator op) {
    Predicate<Operator> startsVertex =
        next ->
            next instanceof LOLoad
                || next instanceof LOLimit
                || (Script.mayShuffle(next) && !staysInTask(next));
    Function<Operator, List<Operator>> streamed =
        next -> staysInTask(next) ? script.inputs(next).subList(0, 1) : script.inputs(next);
    return script.conf.getBoolean(PigConfiguration.PIG_TEZ_OPT_UNION, true)
        && Script.reachable(op, streamed, startsVertex.negate()).stream()
                .filter(startsVertex)
                .count()
            > 1;
  }

  private static boolean staysInTask(Operator op) {
    return op instanceof LOJoin
        && (((LOJoin) op).getJoinType() == LOJoin.JOINTYPE.REPLICATED
            || Script.isMerge((LOJoin) op));
  }

  /**
   * The rows as they leave the shuffle. It takes a key's columns out of a row and puts them back,
   * so a row without a schema that ends before them gains them as nulls.
   */
  static Relation rows(
      Context context,
      LogicalRelationalOperator op,
      Collection<LogicalExpressionPlan> key,
      Relation input)
      throws Unsupported, IOException {
    if (input.hasSchema()) {
      return key.size() == 1 ? withLoneKey(context, op, key.iterator().next(), input) : input;
    }
    int width = 0;
    for (LogicalExpressionPlan part : key) {
      PhysicalOperator result = Operands.result(context.scratch.of(op, part));
      if (Expressions.isColumn(result) && !((POProject) result).isProjectToEnd()) {
        width = Math.max(width, ((POProject) result).getColumn() + 1);
      }
    }
    // Every row has a first field.
    if (width <= 1) {
      return input;
    }
    Column row = input.columns.get(0);
    Expr padded = Expr.of(row.expr.type, Json.object("pad", width), row.expr);
    Relation relation =
        input.then(input.node, Collections.singletonList(row.with(context.plan.define(padded))));
    relation.fields = input.fields;
    return relation;
  }

  /** The only part of a key, as the shuffle takes it: a null tuple becomes a tuple of one null. */
  static Column loneKey(Context context, Column key, byte declared) throws IOException {
    return declared == DataType.TUPLE && key.shape.mayBeNull
        ? key.boxed().defined(context.plan).orNulls(1).defined(context.plan)
        : key;
  }

  private static Relation withLoneKey(
      Context context, LogicalRelationalOperator op, LogicalExpressionPlan key, Relation input)
      throws Unsupported, IOException {
    PhysicalOperator result = Operands.result(context.scratch.of(op, key));
    if (result.getResultType() != DataType.TUPLE
        || !Expressions.isColumn(result)
        || ((POProject) result).isProjectToEnd()
        // A combiner sees the rows before the shuffle does.
        || (op instanceof LOCogroup && context.reducer((LOCogroup) op).combines)) {
      return input;
    }
    List<Column> columns = new ArrayList<>(input.columns);
    int index = ((POProject) result).getColumn();
    columns.set(index, loneKey(context, columns.get(index), DataType.TUPLE));
    return input.then(input.node, columns);
  }

  /** How stock Pig would run a GROUP and the FOREACH after it. */
  static final class Reducer {
    /** Whether map tasks would run the functions' first stages. */
    boolean combines;

    /** Whether the shuffle would sort the bags, and so compare keys by value. */
    boolean usesSecondarySort;

    /** Whether Accumulators would get their bags in pieces. */
    boolean accumulates;
  }

  /** Pig's own rules decide, on a translation that is made only for them. */
  static Reducer reducer(Context context, LOCogroup op) throws IOException {
    Script script = context.script;
    Reducer reducer = new Reducer();
    Predicate<Operator> isFilter = LOFilter.class::isInstance;
    Operator user =
        Script.reachable(op, script::outputs, isFilter).stream()
            .filter(isFilter.negate())
            .findFirst()
            .orElse(op);
    if (!(user instanceof LOForEach)) {
      return reducer;
    }
    POForEach foreach = (POForEach) context.scratch.of(user);
    boolean isNext = op.equals(script.input(user));
    boolean mayCombine =
        isNext
            && script.inputs(op).size() == 1
            && !script.conf.getBoolean(PigConfiguration.PIG_EXEC_NO_COMBINER, false);
    List<?> combined =
        mayCombine ? CombinerOptimizerUtil.findAlgebraicOps(foreach.getInputPlans()) : null;
    if (combined != null) {
      reducer.combines = !combined.isEmpty();
      return reducer;
    }
    PhysicalOperator packer = context.scratch.of(op);
    PhysicalPlan reduce = Operands.planOf(packer);
    reduce.addAsLeaf(foreach);
    PhysicalPlan map = new PhysicalPlan();
    Operands.of(Operands.of(packer).get(0)).forEach(map::add);
    if (map.size() > 1) {
      map.addAsLeaf(new POUnion(Operands.newKey()));
    }
    if (!script.conf.getBoolean(PigConfiguration.PIG_EXEC_NO_SECONDARY_KEY, false)
        && (!Settings.isTez(script.conf) || (map.size() == 1 && allowsSecondarySort(script, op)))) {
      SecondaryKeyOptimizerUtil.SecondaryKeyOptimizerInfo outcome =
          new SecondaryKeyOptimizerUtil().applySecondaryKeySort(map, reduce);
      reducer.usesSecondarySort = outcome != null && outcome.isUseSecondaryKey();
    }
    if (isNext
        && script.conf.getBoolean(PigConfiguration.PIG_OPT_ACCUMULATOR, true)
        && callsAccumulator(user)) {
      AccumulatorOptimizerUtil.addAccumulator(reduce, reduce.getRoots());
      reducer.accumulates = foreach.isAccumulative();
    }
    return reducer;
  }

  private static boolean callsAccumulator(Operator foreach) throws FrontendException {
    return Script.calls(foreach).stream()
        .map(UserFuncExpression::getEvalFunc)
        .anyMatch(function -> function instanceof Accumulator && !Callbacks.isBuiltIn(function));
  }
}
