package pigiron.plan;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import pigiron.values.Type;

/** An expression of a native plan. {@code rust/plan/src/expr.rs} defines the operators. */
public final class Expr {
  public final Type type;

  /** How deep the engine recurses to compute it. */
  public final int depth;

  /**
   * Whether it calls nothing that may have an effect. The values that it refers to do not count.
   */
  public final boolean isPure;

  public final boolean isConstant;
  final Object op;
  public final List<Expr> args;

  /** The number of the plan's value that this refers to, or -1. */
  final int value;

  private Expr(
      Type type,
      Object op,
      List<Expr> args,
      int value,
      int depth,
      boolean isPure,
      boolean isConstant) {
    this.type = type;
    this.op = op;
    this.args = args;
    this.value = value;
    this.depth = 1 + args.stream().mapToInt(arg -> arg.depth).reduce(depth, Math::max);
    this.isPure = isPure && args.stream().allMatch(arg -> arg.isPure);
    this.isConstant = isConstant;
  }

  /** An operator of the engine: its name, or an object of its name and parameter. */
  public static Expr of(Type type, Object op, List<Expr> args) {
    return new Expr(type, op, args, -1, 0, true, false);
  }

  public static Expr of(Type type, Object op, Expr... args) {
    return of(type, op, Arrays.asList(args));
  }

  public static Expr constant(Type type, Object op) {
    return new Expr(type, op, Collections.emptyList(), -1, 0, true, true);
  }

  public static Expr integer(Type type, long number) {
    return constant(type, Json.object("integer", number));
  }

  public static Expr text(Type type, byte[] bytes) {
    return constant(type, Json.object("text", bytes));
  }

  static Expr call(Type type, Object op, boolean isPure, List<Expr> args) {
    return new Expr(type, op, args, -1, 0, isPure, false);
  }

  /** An operator that also computes {@code body}, on other rows. */
  static Expr around(Type type, Object op, Expr body, List<Expr> args) {
    return new Expr(type, op, args, -1, body.depth, body.isPure, false);
  }

  /** Stands for this expression once it is the plan's value of that number. */
  Expr reference(int number) {
    return new Expr(
        type, Json.object("value", number), Collections.emptyList(), number, depth, true, false);
  }

  /** Whether this is the engine's operator of that name, such as {@code and} or {@code call}. */
  public boolean is(String name) {
    return op instanceof Map ? ((Map<?, ?>) op).containsKey(name) : op.equals(name);
  }

  /** This where {@code condition} is true, and null elsewhere, where it is not computed. */
  public Expr where(@Nullable Expr condition) {
    return condition == null ? this : of(type, "choose", condition, this, constant(type, "null"));
  }

  public Expr castTo(Type other) {
    return type == other ? this : of(other, "cast", this);
  }

  Object describe() {
    List<Object> described = args.stream().map(Expr::describe).collect(Collectors.toList());
    return Json.object("of", type.name().toLowerCase(Locale.ROOT), "op", op, "args", described);
  }
}
