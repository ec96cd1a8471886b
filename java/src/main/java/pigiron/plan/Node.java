package pigiron.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A step that decides which rows there are. See {@code rust/engine/src/plan}. */
public abstract class Node {
  abstract Object describe(PlanWriter writer);

  /** The nodes that this one pulls from in the same stage, the streamed one first. */
  public List<Node> local() {
    return Collections.emptyList();
  }

  /** The values that this node may compute in its own stage. */
  public List<Expr> computed() {
    return Collections.emptyList();
  }

  /** This node and all below it in the same stage. */
  public final List<Node> stage() {
    List<Node> nodes = new ArrayList<>();
    nodes.add(this);
    local().forEach(node -> nodes.addAll(node.stage()));
    return nodes;
  }

  /** How deep the tree is from here, through all stages: each of them parses all of it. */
  public int depth() {
    return 1 + local().stream().mapToInt(Node::depth).max().orElse(0);
  }

  /** The node that takes the stage's main input: a scan, a feed or a shuffled join. */
  public final Node driver() {
    return local().isEmpty() ? this : local().get(0).driver();
  }

  /** Reads a LOAD's records. */
  public static final class Scan extends Node {
    public final Object load;
    private final Object dialect;
    private final @Nullable Integer width;
    private final boolean warnsOfMissing;

    public Scan(Object load, Object dialect, @Nullable Integer width, boolean warnsOfMissing) {
      this.load = load;
      this.dialect = dialect;
      this.width = width;
      this.warnsOfMissing = warnsOfMissing;
    }

    @Override
    Object describe(PlanWriter writer) {
      int id = writer.loads.idOf(load);
      return Json.object(
          "scan",
          Json.object(
              "load", id, "dialect", dialect, "width", width, "warnsOfMissing", warnsOfMissing));
    }
  }

  /** Takes rows from Pig, or blocks that another plan made. */
  public static final class Feed extends Node {
    public final Object origin;
    private final boolean isBlocks;
    private final List<Expr> values;

    public Feed(Object origin, boolean isBlocks, List<Expr> values) {
      this.origin = origin;
      this.isBlocks = isBlocks;
      this.values = values;
    }

    @Override
    Object describe(PlanWriter writer) {
      return Json.object(isBlocks ? "blocks" : "rows", writer.idsOf(values));
    }
  }

  /**
   * Computes values on its input's rows and, as a filter, keeps those for which its one value is
   * true.
   */
  public static final class Step extends Node {
    private final Node input;
    private final List<Expr> values;
    public final boolean isFilter;

    private Step(Node input, List<Expr> values, boolean isFilter) {
      this.input = input;
      this.values = values;
      this.isFilter = isFilter;
    }

    public static Node filter(Node input, Expr condition) {
      return new Step(input, Collections.singletonList(condition), true);
    }

    public static Node compute(Node input, List<Expr> values) {
      return new Step(input, values, false);
    }

    @Override
    public List<Node> local() {
      return Collections.singletonList(input);
    }

    @Override
    public List<Expr> computed() {
      return values;
    }

    @Override
    Object describe(PlanWriter writer) {
      Object below = input.describe(writer);
      List<Integer> ids = writer.idsOf(values);
      return isFilter
          ? Json.object("filter", Json.object("input", below, "condition", ids.get(0)))
          : Json.object("compute", Json.object("input", below, "values", ids));
    }
  }

  /** How a join runs. */
  public enum Strategy {
    REPLICATED,
    SHUFFLE,
    MERGE
  }

  /** Joins inputs, of which the first is streamed. */
  public static final class Join extends Node {
    public final Strategy strategy;
    public final List<JoinInput> inputs;

    /** The number of reducers, if the join is shuffled. */
    public final int reducers;

    /** Each goes to one reducer. */
    public int partitions = 1;

    /** Whether the second input only decides which rows of the first go on, each at most once. */
    public boolean sieves;

    public Join(Strategy strategy, List<JoinInput> inputs, int reducers) {
      this.strategy = strategy;
      this.inputs = inputs;
      this.reducers = reducers;
    }

    @Override
    public int depth() {
      return 1 + inputs.stream().mapToInt(input -> input.node.depth()).max().orElse(0);
    }

    private Stream<JoinInput> localInputs() {
      return inputs.stream().filter(input -> input.routing == null);
    }

    @Override
    public List<Node> local() {
      return localInputs().map(input -> input.node).collect(Collectors.toList());
    }

    @Override
    public List<Expr> computed() {
      return localInputs().flatMap(input -> input.computed().stream()).collect(Collectors.toList());
    }

    @Override
    Object describe(PlanWriter writer) {
      List<Object> described = new ArrayList<>();
      inputs.forEach(input -> described.add(input.describe(writer)));
      String how = strategy.name().toLowerCase(Locale.ROOT);
      return Json.object(
          "join",
          Json.object(
              "id",
              writer.joins.idOf(this),
              "strategy",
              how,
              "sieves",
              sieves,
              "inputs",
              described));
    }
  }
}
