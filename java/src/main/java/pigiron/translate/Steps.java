package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.ConstantExpression;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POFilter;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POForEach;
import org.apache.pig.data.DataType;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.values.ValueEncoding;

/** FILTER and FOREACH. */
final class Steps {
  private Steps() {}

  /** Each term of an AND is a filter of its own, so that later ones see fewer rows. */
  static Relation filter(Expressions expressions, POFilter filter) throws Unsupported, IOException {
    Relation relation = expressions.input;
    PhysicalOperator leaf = filter.getPlan().getLeaves().get(0);
    if (leaf instanceof ConstantExpression
        && Boolean.TRUE.equals(((ConstantExpression) leaf).getValue())) {
      // Pig puts such a filter on each use of a relation that is used twice.
      return relation;
    }
    PlanBuilder plan = expressions.plan;
    Expr condition = condition(expressions, filter);
    for (Expr term :
        condition.is("and") && condition.isPure
            ? condition.args
            : Collections.singletonList(condition)) {
      relation =
          relation.then(
              plan.node("filter", Json.object("condition", plan.id(term)), relation.node));
    }
    relation.grouping = relation.grouping == null ? null : relation.grouping.filtered();
    return relation;
  }

  static Expr condition(Expressions expressions, POFilter filter) throws Unsupported, IOException {
    return expressions.translate(filter.getPlan()).as(expressions.plan, ValueEncoding.BOOLEAN).expr;
  }

  /** A computed value without a native form is worth encoding only if {@code mayEncode}. */
  static Relation foreach(Expressions expressions, POForEach foreach, boolean mayEncode)
      throws Unsupported, IOException {
    if (Operands.copiesWholeRow(foreach)) {
      return expressions.input;
    }
    PlanBuilder plan = expressions.plan;
    List<Column> columns = new ArrayList<>();
    List<Integer> flattenedBags = new ArrayList<>();
    for (int item = 0; item < foreach.getInputPlans().size(); item++) {
      PhysicalOperator result = Operands.result(foreach.getInputPlans().get(item));
      Column bag = foreach.getToBeFlattened().get(item) ? expressions.column(result) : null;
      if (bag != null && !bag.codec.bagColumns.isEmpty() && expressions.input.grouping != null) {
        flattenedBags.add(columns.size());
        columns.add(bag);
      } else {
        columns.addAll(generate(expressions, foreach, item));
      }
    }
    if (!mayEncode
        && columns.stream()
            .anyMatch(column -> column.expr.is("call") && !column.encoding().isNative())) {
      throw new Unsupported("it computes a value that has no native form");
    }
    Relation relation = project(plan, expressions.input, columns);
    for (int place : flattenedBags) {
      relation = flatten(plan, relation, place + relation.columns.size() - columns.size());
    }
    return relation;
  }

  /** Replaces a column that holds a collected bag by the columns of its rows. */
  private static Relation flatten(PlanBuilder plan, Relation input, int place) throws Unsupported {
    List<Column> columns = new ArrayList<>(input.columns);
    Column bag = columns.remove(place);
    List<Column> fields =
        bag.codec.bagColumns.stream()
            .map(codec -> new Column(plan.given(codec.encoding.type), codec))
            .collect(Collectors.toList());
    if (fields.get(0).encoding().isRow()) {
      throw new Unsupported("it flattens rows without a schema beside other columns");
    }
    Object members =
        Json.object(
            "bag",
            plan.id(bag.expr),
            "fields",
            plan.ids(Column.exprs(fields)),
            "columns",
            Column.boundary(plan, columns));
    columns.addAll(place, fields);
    return input.then(plan.node("unnest", members, input.node), columns);
  }

  /** The columns that one item of a GENERATE gives. */
  static List<Column> generate(Expressions expressions, POForEach foreach, int item)
      throws Unsupported, IOException {
    PhysicalPlan expression = foreach.getInputPlans().get(item);
    byte declared = Operands.result(expression).getResultType();
    Column column = expressions.translate(expression);
    boolean isFlattened = foreach.getToBeFlattened().get(item);
    if (isFlattened && column.fields != null) {
      return column.fields;
    } else if (isFlattened
        && !column.encoding().isNative()
        && (DataType.isComplex(declared) || declared == DataType.BYTEARRAY)) {
      throw new Unsupported("it flattens");
    }
    return Collections.singletonList(column);
  }

  /**
   * Makes expressions the columns. Those with effects are computed at once, and the rest when
   * needed.
   */
  static Relation project(PlanBuilder plan, Relation input, List<Column> given) throws Unsupported {
    List<Column> columns = Column.map(given, column -> column.defined(plan));
    List<Expr> effects = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      if (!given.get(i).expr.isPure) {
        effects.add(columns.get(i).expr);
      }
    }
    return input.then(
        effects.isEmpty()
            ? input.node
            : plan.node("compute", Json.object("values", plan.ids(effects)), input.node),
        columns);
  }
}
