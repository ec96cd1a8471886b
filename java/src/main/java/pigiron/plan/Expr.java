package pigiron.plan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An expression. Each one that is used as a column is a value of the plan, computed once for each
 * row.
 */
public final class Expr {
  public final Type type;
  public final List<Expr> args;

  /** How deep the engine recurses to compute it. */
  public final int depth;

  /** The routine that this calls, if it is a call. */
  public final @Nullable Object routine;

  /** The value that this stands for, if it is a reference. */
  public final @Nullable Expr referent;

  public final boolean isConstant;
  private final Function<PlanWriter, Object> op;

  private Expr(
      Type type,
      Function<PlanWriter, Object> op,
      List<Expr> args,
      @Nullable Object routine,
      @Nullable Expr referent,
      boolean isConstant) {
    this.type = type;
    this.op = op;
    this.args = args;
    this.routine = routine;
    this.referent = referent;
    this.isConstant = isConstant;
    int deepest = referent == null ? 0 : referent.depth;
    for (Expr arg : args) {
      deepest = Math.max(deepest, arg.depth);
    }
    this.depth = deepest + 1;
  }

  /** An operator of the engine: its name, or an object of its name and parameter. */
  public static Expr of(Type type, Object op, List<Expr> args) {
    return new Expr(type, writer -> op, args, null, null, false);
  }

  public static Expr of(Type type, Object op, Expr... args) {
    return of(type, op, Arrays.asList(args));
  }

  public static Expr constant(Type type, Object op) {
    return new Expr(type, writer -> op, Collections.emptyList(), null, null, true);
  }

  /** A call of a routine in the JVM, or of the native function of that name where there is one. */
  public static Expr call(Type type, String name, Object routine, List<Expr> args) {
    Function<PlanWriter, Object> op =
        writer ->
            Json.object(
                "call", Json.object("name", name, "routine", writer.routines.idOf(routine)));
    return new Expr(type, op, args, routine, null, false);
  }

  /** This value of an input, on the rows of its join. */
  public Expr joined(Node.Join join, int input) {
    Function<PlanWriter, Object> op =
        writer ->
            Json.object(
                "joined",
                Json.object(
                    "join",
                    writer.joins.idOf(join),
                    "input",
                    input,
                    "value",
                    writer.values.idOf(this)));
    return new Expr(type, op, Collections.emptyList(), null, null, false);
  }

  /** Stands for this value inside another expression. */
  public Expr reference() {
    Function<PlanWriter, Object> op = writer -> Json.object("value", writer.values.idOf(this));
    return new Expr(type, op, Collections.emptyList(), null, this, false);
  }

  /** This as a column: the value itself if it is only a reference. */
  public Expr asValue() {
    return referent == null ? this : referent;
  }

  Object describe(PlanWriter writer) {
    List<Object> described = new ArrayList<>();
    args.forEach(arg -> described.add(arg.describe(writer)));
    return Json.object(
        "of", type.name().toLowerCase(Locale.ROOT), "op", op.apply(writer), "args", described);
  }
}
