package pigiron.planner;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import pigiron.plan.Node;

/** Describes a stage in one line, for EXPLAIN. */
final class Explanation {
  private Explanation() {}

  static String of(Relation relation, String sink) {
    return describe(relation.node) + " > " + sink;
  }

  private static String describe(Node node) {
    if (node instanceof Node.Scan) {
      return "scan " + Loads.Source.of(node).op.getAlias();
    } else if (node instanceof Node.Feed) {
      return ((Node.Feed) node).origin instanceof PigRows.Source ? "rows from Pig" : "blocks";
    } else if (node instanceof Node.Step) {
      return describe(node.local().get(0))
          + (((Node.Step) node).isFilter ? " > filter" : " > functions");
    }
    Node.Join join = (Node.Join) node;
    List<String> inputs = new ArrayList<>();
    join.inputs.forEach(
        input ->
            inputs.add(input.routing == null ? describe(input.node) : "blocks of " + input.alias));
    String others = String.join(", ", inputs.subList(1, inputs.size()));
    return inputs.get(0)
        + " > "
        + (join.sieves ? "sieve" : join.strategy.name().toLowerCase(Locale.ROOT) + " join")
        + " ["
        + others
        + "]";
  }
}
