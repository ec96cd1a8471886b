package pigiron.plan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import pigiron.values.Callback;
import pigiron.values.Type;

/**
 * Collects the values and nodes of a native plan, and writes them as JSON. Java only passes on the
 * members of a node: {@code rust/plan/src/node.rs} defines them, and refuses any that it lacks.
 */
public final class PlanBuilder {
  private final List<Object> values = new ArrayList<>();
  private final List<Object> nodes = new ArrayList<>();
  private final List<Integer> outputs = new ArrayList<>();

  /** What the plan asks the JVM to compute, by number. */
  public final List<Callback> callbacks = new ArrayList<>();

  private final Map<Object, Expr> shared = new HashMap<>();
  private int origin;

  /** Says which of the script's operators the next nodes stand for, and returns the last such. */
  public int setOrigin(int next) {
    int last = origin;
    origin = next;
    return last;
  }

  /** Makes an expression a value, which is computed once for each row however often it is used. */
  public Expr define(Expr expr) {
    if (expr.value >= 0) {
      return expr;
    }
    values.add(expr.describe());
    return expr.reference(values.size() - 1);
  }

  /** The same, but equal expressions become one value. */
  public Expr once(Expr expr) {
    return shared.computeIfAbsent(expr.describe(), unused -> define(expr));
  }

  /** The number of the value that an expression is, or that it now becomes. */
  public int id(Expr expr) {
    return define(expr).value;
  }

  public List<Integer> ids(List<Expr> exprs) {
    return exprs.stream().map(this::id).collect(Collectors.toList());
  }

  /** A column that a node provides. */
  public Expr given(Type type) {
    return define(Expr.of(type, "given"));
  }

  /** A field of the record that a scan reads. */
  public Expr field(int index) {
    return define(Expr.of(Type.BYTEARRAY, Json.object("field", index)));
  }

  /** A value of one input, on the rows of the join or aggregate above that input. */
  public Expr carried(int input, Expr value) {
    Object op = Json.object("carried", Json.object("input", input, "value", id(value)));
    return define(Expr.of(value.type, op));
  }

  /** A column of a union, from its value in each input. */
  public Expr merged(List<Expr> sources) {
    return once(Expr.of(sources.get(0).type, Json.object("merged", ids(sources))));
  }

  /** What the body of {@link #nested} or of {@link #guarded} is given. */
  public Expr parameter(Type type) {
    return define(Expr.of(type, "parameter"));
  }

  /** A step on each bag, which computes {@code body} for each of its tuples as {@code row}. */
  public Expr nested(
      Type type, Expr bag, Expr row, Expr body, IntFunction<Object> step, boolean keepsNull) {
    Object members =
        Json.object("row", id(row), "step", step.apply(id(body)), "keepsNull", keepsNull);
    return Expr.around(type, Json.object("nested", members), body, Collections.singletonList(bag));
  }

  /** The body where the arguments have the types of its parameters, and the callback elsewhere. */
  public Expr guarded(Callback callback, List<Expr> args, List<Expr> parameters, Expr body) {
    Object members =
        Json.object(
            "parameters", ids(parameters), "body", id(body), "callback", register(callback));
    return Expr.around(body.type, Json.object("guarded", members), body, args);
  }

  public int register(Callback callback) {
    callbacks.add(callback);
    return callbacks.size() - 1;
  }

  /** A call of the native function with this name if there is one, and otherwise of the JVM. */
  public Expr call(String name, Callback callback, List<Expr> args) {
    Object call =
        Json.object("name", name, "callback", register(callback), "isPure", callback.isPure);
    return Expr.call(callback.result.type, Json.object("call", call), callback.isPure, args);
  }

  /** Adds a node, and returns its number. */
  public int node(String operator, Object members, Integer... inputs) {
    nodes.add(
        Json.object(
            "operator",
            Json.object(operator, members),
            "inputs",
            Arrays.asList(inputs),
            "origin",
            origin));
    return nodes.size() - 1;
  }

  /** {@code width} is the number of fields that the schema declares, if there is one. */
  public int scan(int load, Object dialect, @Nullable Integer width, boolean warnsOfMissing) {
    return node(
        "scan",
        Json.object(
            "load", load, "dialect", dialect, "width", width, "warnsOfMissing", warnsOfMissing));
  }

  /** Rows that the JVM hands over, where nothing is known of their number. */
  public int fromPig(List<Expr> columns) {
    return node("fromPig", Json.object("values", ids(columns)));
  }

  /** Ends in rows for the JVM, and returns the number of that output. */
  public int toPig(int input, List<Expr> columns, boolean isLimited) {
    return output(
        node("toPig", Json.object("values", ids(columns), "isLimited", isLimited), input));
  }

  /** Ends in stored text. If {@code isListed}, the one column is a list of the fields. */
  public int toText(int input, List<Expr> columns, boolean isListed, Dialect dialect) {
    Object members =
        Json.object(
            "dialect", dialect.describeForStore(), "values", ids(columns), "isListed", isListed);
    return output(node("toText", members, input));
  }

  private int output(int node) {
    outputs.add(node);
    return outputs.size() - 1;
  }

  public String write() {
    return Json.write(Json.object("values", values, "nodes", nodes, "outputs", outputs));
  }
}
