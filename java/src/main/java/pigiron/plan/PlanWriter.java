package pigiron.plan;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** Writes one plan, and numbers what it refers to. The LOAD that is streamed gets number 0. */
public final class PlanWriter {
  /** Numbers things in the order in which they are met. */
  public static final class Numbering<T> {
    public final List<T> all = new ArrayList<>();
    private final IdentityHashMap<T, Integer> ids = new IdentityHashMap<>();

    public int idOf(T thing) {
      Integer id = ids.putIfAbsent(thing, all.size());
      if (id != null) {
        return id;
      }
      all.add(thing);
      return all.size() - 1;
    }
  }

  public final Numbering<Object> loads = new Numbering<>();
  public final Numbering<Object> routines = new Numbering<>();
  public final Numbering<JoinInput> exchanges = new Numbering<>();
  final Numbering<Expr> values = new Numbering<>();
  final Numbering<Node.Join> joins = new Numbering<>();

  List<Integer> idsOf(List<Expr> exprs) {
    return exprs.stream().map(values::idOf).collect(Collectors.toList());
  }

  /** A plan that ends in rows for the JVM. */
  public String rows(Node root, List<Expr> columns) {
    return write(root, Json.object("rows", idsOf(columns)));
  }

  /** A plan that ends in rows for the JVM, those of one key together. */
  public String bundles(Node root, List<Expr> key, List<Expr> columns) {
    return write(
        root, Json.object("bundles", Json.object("key", idsOf(key), "values", idsOf(columns))));
  }

  /** A plan that ends in blocks for another plan. */
  public String blocks(Node root, List<Expr> columns) {
    return write(root, Json.object("blocks", idsOf(columns)));
  }

  /**
   * A plan that ends in stored text. If {@code isListed}, the one column is a list of the fields.
   */
  public String text(Node root, List<Expr> columns, boolean isListed, Dialect dialect) {
    Object sink =
        Json.object(
            "dialect", dialect.describeForStore(), "values", idsOf(columns), "listed", isListed);
    return write(root, Json.object("text", sink));
  }

  /** A plan that ends in a summary of a join's input. */
  public String sample(JoinInput input) {
    Object sink = Json.object("key", idsOf(input.key), "values", idsOf(input.columns));
    return write(input.node, Json.object("sample", sink));
  }

  private String write(Node root, Object sink) {
    Object tree = root.describe(this);
    List<Object> described = new ArrayList<>();
    while (described.size() < values.all.size()) {
      described.add(values.all.get(described.size()).describe(this));
    }
    return Json.write(Json.object("values", described, "root", tree, "sink", sink));
  }
}
