package pigiron.translate;

import java.util.Arrays;
import java.util.Collections;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.values.ArgumentAdapter;
import pigiron.values.Callback;
import pigiron.values.Type;
import pigiron.values.ValueEncoding;

/** COUNT, SUM and Pig's other aggregate functions, in terms of the engine's accumulators. */
final class Aggregates {
  private static final Pattern NUMERIC =
      Pattern.compile("(Int|Long|Float|Double|String|)((?i)Sum|Avg|Min|Max)");

  /** Applies one of the engine's functions to a value of each of a bag's rows. */
  interface Accumulate {
    Expr over(Type type, String function, Expr value);
  }

  private final PlanBuilder plan;
  private final Accumulate accumulate;

  /** Which rows are in the bag; null for all. */
  private final @Nullable Expr condition;

  Aggregates(PlanBuilder plan, Accumulate accumulate, @Nullable Expr condition) {
    this.plan = plan;
    this.accumulate = accumulate;
    this.condition = condition;
  }

  /** Whether the function of this name needs only the number of a bag's rows. */
  static boolean countsRows(String name) {
    return name.equals("COUNT_STAR") || name.equals("BagSize") || name.equals("IsEmpty");
  }

  /** Whether it needs the first field of each. */
  static boolean readsFirstField(String name) {
    return name.equals("COUNT") || NUMERIC.matcher(name).matches();
  }

  /** Whether it may fail on a field: one without a type on text, and any on a UDF's wrong type. */
  static boolean mayFail(String name, Relation rows) {
    return NUMERIC.matcher(name).matches()
        && (name.length() == 3 || !rows.column(0).encoding.isSimple());
  }

  Column translate(String name, Relation rows) {
    if (name.equals("IsEmpty")) {
      Expr isEmpty =
          Expr.of(
              Type.BOOLEAN,
              Json.object("compare", "equal"),
              count(null),
              Expr.integer(Type.LONG, 0));
      return new Column(isEmpty, ValueEncoding.BOOLEAN);
    }
    Matcher numeric = NUMERIC.matcher(name);
    if (!numeric.matches()) {
      return new Column(count(countsRows(name) ? null : rows.column(0).expr), ValueEncoding.LONG);
    }
    String function = numeric.group(2).toLowerCase(Locale.ROOT);
    Expr value = plan.define(argument(numeric.group(1), function, rows.column(0)).where(condition));
    Expr result =
        function.startsWith("m")
            ? accumulate.over(value.type, function, value)
            : accumulate.over(widened(value.type), "sum", value);
    if (function.equals("avg")) {
      result =
          Expr.of(
              Type.DOUBLE, "divide", result.castTo(Type.DOUBLE), count(value).castTo(Type.DOUBLE));
    }
    return new Column(result, ValueEncoding.valueOf(result.type.name()));
  }

  /** The field as the function for {@code type} reads it. */
  private Expr argument(String type, String function, Column field) {
    if (type.isEmpty()) {
      ArgumentAdapter parse =
          function.equals("avg") ? ArgumentAdapter.DOUBLE_OR_NULL : ArgumentAdapter.DOUBLE;
      Callback callback =
          new Callback(
              null,
              true,
              Collections.singletonList(ValueEncoding.BYTEARRAY),
              parse,
              ValueEncoding.DOUBLE);
      return plan.call(
          ":parseDouble",
          callback,
          Collections.singletonList(field.as(plan, ValueEncoding.BYTEARRAY).expr));
    }
    ValueEncoding wanted =
        ValueEncoding.valueOf(type.replace("String", "Chararray").toUpperCase(Locale.ROOT));
    // SUM takes ints as longs and floats as doubles.
    if (field.encoding == wanted
        || (function.equals("sum") && widened(field.expr.type) == wanted.type)) {
      return field.expr;
    }
    // These functions take any kind of number, whatever the schema says.
    return plan.call(
        ":castByClass",
        Callback.check(wanted),
        Arrays.asList(field.boxed().expr, Expr.constant(wanted.type, "null")));
  }

  private static Type widened(Type type) {
    return type == Type.INT ? Type.LONG : type == Type.FLOAT ? Type.DOUBLE : type;
  }

  /** The number of the bag's rows, or of those in which a value is not null. */
  private Expr count(@Nullable Expr value) {
    Expr counts = condition == null ? Expr.integer(Type.BOOLEAN, 1) : condition;
    if (value != null) {
      Expr isPresent = Expr.of(Type.BOOLEAN, "not", Expr.of(Type.BOOLEAN, "isNull", value));
      counts = condition == null ? isPresent : Expr.of(Type.BOOLEAN, "and", condition, isPresent);
    }
    return accumulate.over(Type.LONG, "count", counts);
  }
}
