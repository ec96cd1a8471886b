package pigiron.plan;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One input of a join. */
public final class JoinInput {
  /** The planner's own description of it. */
  public final Object origin;

  public final String alias;
  public final Node node;
  public final List<Expr> key;
  public final List<Expr> columns;

  /** Whether its rows are kept without a match. */
  public boolean isPreserved;

  /** How another stage partitions it; null if the join's own stage computes it. */
  public @Nullable Object routing;

  /** Each row's place in its file, where the join needs that. */
  public @Nullable Expr position;

  public JoinInput(Object origin, String alias, Node node, List<Expr> key, List<Expr> columns) {
    this.origin = origin;
    this.alias = alias;
    this.node = node;
    this.key = key;
    this.columns = columns;
  }

  /** The values that may be computed on this input's rows. */
  public List<Expr> computed() {
    List<Expr> values = new ArrayList<>(key);
    values.addAll(columns);
    return values;
  }

  Object describe(PlanWriter writer) {
    return Json.object(
        "alias",
        alias,
        "node",
        node.describe(writer),
        "key",
        writer.idsOf(key),
        "preserved",
        isPreserved,
        "exchange",
        routing == null ? null : Json.object("id", writer.exchanges.idOf(this), "routing", routing),
        "position",
        position == null ? null : (Object) writer.values.idOf(position));
  }
}
