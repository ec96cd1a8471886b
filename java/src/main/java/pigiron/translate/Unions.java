package pigiron.translate;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.newplan.logical.relational.LOUnion;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.values.ValueEncoding;

/** UNION. */
final class Unions {
  private Unions() {}

  static Relation translate(PlanBuilder plan, LOUnion op, List<Relation> inputs)
      throws Unsupported, FrontendException {
    int width = op.getSchema() == null ? -1 : op.getSchema().size();
    List<Column> columns = new ArrayList<>();
    if (inputs.stream().allMatch(input -> input.hasSchema() && input.columns.size() == width)) {
      IntStream.range(0, width)
          .forEach(index -> columns.add(merged(plan, inputs, input -> input.columns.get(index))));
    } else if (inputs.stream()
        .allMatch(input -> input.row().encoding == ValueEncoding.BYTEARRAYS)) {
      columns.add(merged(plan, inputs, Relation::row));
    } else {
      columns.add(merged(plan, inputs, Relation::tuple).asRow());
    }
    return node(plan, inputs, columns);
  }

  private static Column merged(
      PlanBuilder plan, List<Relation> inputs, Function<Relation, Column> source) {
    return Column.merged(plan, inputs.stream().map(source).collect(Collectors.toList()))
        .defined(plan);
  }

  static Relation node(PlanBuilder plan, List<Relation> inputs, List<Column> columns)
      throws Unsupported {
    Integer[] nodes = inputs.stream().map(input -> input.node).toArray(Integer[]::new);
    return new Relation(plan.node("union", Json.object(), nodes), columns, inputs);
  }
}
