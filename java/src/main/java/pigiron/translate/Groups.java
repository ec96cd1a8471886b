package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.data.DataType;
import org.apache.pig.newplan.logical.expression.LogicalExpressionPlan;
import org.apache.pig.newplan.logical.relational.LOCogroup;
import org.apache.pig.newplan.logical.relational.LODistinct;
import org.apache.pig.newplan.logical.relational.LogicalRelationalOperator;
import org.apache.pig.newplan.logical.relational.LogicalSchema;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.values.Type;

/** GROUP, COGROUP and DISTINCT. */
final class Groups {
  private Groups() {}

  /**
   * A bag is collected only if something uses it. Most functions of it become accumulators instead.
   */
  static Relation group(Context context, LOCogroup op, List<Relation> inputs)
      throws Unsupported, IOException {
    checkNoPartitioner(op);
    PlanBuilder plan = context.plan;
    Key key = key(context, op, inputs);
    Relation rows = inputs.size() == 1 ? inputs.get(0) : Unions.node(plan, inputs, key.columns());
    Relation groups = aggregate(context, op, rows, key);
    List<Relation> bags = new ArrayList<>();
    for (int input = 0; input < inputs.size(); input++) {
      bags.add(
          StockShuffle.rows(context, op, op.getExpressionPlans().get(input), inputs.get(input)));
    }
    Grouping grouping = new Grouping(op, bags, key, false);
    List<Column> columns = new ArrayList<>(Collections.singleton(key.asGroup(groups.columns)));
    for (int input = 0; input < inputs.size(); input++) {
      Column tuple = bags.get(input).tuple().shuffled(plan);
      Expr bag =
          grouping.accumulated(
              plan, input, Type.DATUM, "collect", tuple.expr, Collections.emptyList());
      columns.add(new Column(bag, Shape.holding(DataType.BAG, tuple.shape)));
      if (op.getInner()[input] && inputs.size() > 1) {
        Expr count =
            grouping.accumulated(
                plan,
                input,
                Type.LONG,
                "count",
                Expr.integer(Type.LONG, 1),
                Collections.emptyList());
        Expr hasRows =
            Expr.of(
                Type.BOOLEAN, Json.object("compare", "greater"), count, Expr.integer(Type.LONG, 0));
        groups = Steps.where(plan, groups, hasRows);
        grouping = grouping.filtered();
      }
    }
    Relation relation = groups.then(groups.node, columns);
    relation.grouping = grouping;
    return relation;
  }

  private static Key key(Context context, LOCogroup op, List<Relation> inputs)
      throws Unsupported, IOException {
    List<List<Column>> keys = new ArrayList<>();
    List<Byte> declared = new ArrayList<>();
    for (int input = 0; input < inputs.size(); input++) {
      keys.add(new ArrayList<>());
      for (LogicalExpressionPlan part : op.getExpressionPlans().get(input)) {
        PhysicalPlan expression = context.scratch.of(op, part);
        declared.add(Operands.result(expression).getResultType());
        keys.get(input)
            .add(
                context
                    .expressions(op, inputs.get(input))
                    .translate(expression)
                    .defined(context.plan));
      }
    }
    // A key that is one tuple, such as an earlier GROUP's, is the same as a key of its fields.
    Shape lone =
        Shape.anyOf(keys.stream().map(key -> key.get(0).shape).collect(Collectors.toList()));
    boolean isTuple = keys.get(0).size() > 1;
    if (!isTuple && declared.get(0) == DataType.TUPLE && lone.width() > 0 && !lone.mayBeNull) {
      keys.replaceAll(key ->
          IntStream.range(0, lone.width())
              .mapToObj(key.get(0)::field)
              .collect(Collectors.toList()));
      declared =
          IntStream.range(0, lone.width())
              .mapToObj(part -> lone.field(part).type)
              .collect(Collectors.toList());
      isTuple = true;
    } else if (!isTuple && declared.get(0) == DataType.TUPLE && inputs.size() > 1) {
      throw new Unsupported("its key is a tuple that may have any fields");
    } else if (!isTuple) {
      keys.get(0).set(0, StockShuffle.loneKey(context, keys.get(0).get(0), declared.get(0)));
    }
    Key key = StockShuffle.key(context, op, isTuple || context.merged.wrapsKeys(op));
    key.isGroupATuple = isTuple;
    for (int part = 0; part < keys.get(0).size(); part++) {
      int index = part;
      List<Column> sources = keys.stream().map(own -> own.get(index)).collect(Collectors.toList());
      key.addForShuffle(
          sources.size() == 1 ? sources.get(0) : Column.merged(context.plan, sources),
          declared.get(part),
          false);
    }
    // Where stock sorts the bags in its shuffle, it forgets that a lone null key is each input's
    // own.
    if (inputs.size() > 1 && (isTuple || !context.reducer(op).usesSecondarySort)) {
      key.keepNullsApart(
          context.plan.merged(
              IntStream.range(0, inputs.size())
                  .mapToObj(input -> Expr.integer(Type.INT, input))
                  .collect(Collectors.toList())));
    }
    return key;
  }

  static Relation distinct(Context context, LODistinct op, Relation input)
      throws Unsupported, IOException {
    checkNoPartitioner(op);
    LogicalSchema schema = op.getSchema();
    Key key = StockShuffle.key(context, op, input.hasSchema());
    for (int i = 0; i < input.columns.size(); i++) {
      key.addForShuffle(
          input.columns.get(i),
          input.hasSchema() ? schema.getField(i).type : DataType.TUPLE,
          false);
    }
    return aggregate(context, op, input, key);
  }

  /** A row for each key, with the key's parts as its columns. */
  private static Relation aggregate(
      Context context, LogicalRelationalOperator op, Relation input, Key key)
      throws Unsupported, IOException {
    Key output = key.grouped();
    Object members =
        Json.object(
            "key", key.describe(), "outputKey", output.describe(), "layout", context.layout(op));
    return input.then(context.plan.node("aggregate", members, input.node), output.afterShuffle());
  }

  static void checkNoPartitioner(LogicalRelationalOperator op) throws Unsupported {
    if (op.getCustomPartitioner() != null) {
      throw new Unsupported("it has PARTITION BY");
    }
  }
}
