package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.pig.Algebraic;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POProject;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POUserFunc;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.PODistinct;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POFilter;
import org.apache.pig.data.DataType;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.values.ArgumentAdapter;
import pigiron.values.Callback;
import pigiron.values.ColumnCodec;
import pigiron.values.Type;
import pigiron.values.ValueEncoding;

/**
 * Turns a function of a GROUP's bag into accumulators, so that no bag is made. A nested FILTER
 * becomes a condition under which the argument is null, and a nested DISTINCT a further key.
 */
final class Aggregates {
  private static final Pattern TYPED =
      Pattern.compile("(Int|Long|Float|Double|String)(Sum|Avg|Min|Max)");

  /** A bag with more rows than this is left to Pig, which can spill it. */
  private static final int MOST_ROWS_IN_A_BAG = 10_000;

  private final PlanBuilder plan;

  /** The bag's columns, on all rows of the GROUP's input. */
  private Expressions rows;

  /** Which of those rows are in the bag; null for all. */
  private @Nullable Expr condition;

  private List<Expr> distinct = Collections.emptyList();
  private final NestedOrder order;

  private final boolean isFiltered;

  private Aggregates(Expressions rows, boolean isFiltered) {
    this.isFiltered = isFiltered;
    this.plan = rows.plan;
    this.rows = rows;
    this.order = new NestedOrder(plan);
  }

  /**
   * What {@code op} gives for each group, if it is a function of the bag or the bag's first rows;
   * else null. {@code rows} translates expressions on the GROUP's input. {@code isFiltered} says
   * that a FILTER of the groups comes first.
   */
  static @Nullable Column translate(Expressions rows, PhysicalOperator op, boolean isFiltered)
      throws Unsupported, IOException {
    List<PhysicalOperator> steps = NestedBag.steps(op);
    if (NestedBag.isLimited(steps)) {
      return of(rows, Objects.requireNonNull(steps), isFiltered).firstRows();
    }
    steps =
        op instanceof POUserFunc && Operands.of(op).size() == 1
            ? NestedBag.steps(Operands.of(op).get(0))
            : null;
    if (steps == null || NestedBag.isLimited(steps)) {
      return null;
    }
    POUserFunc call = (POUserFunc) op;
    Aggregates bag = of(rows, steps, isFiltered);
    Column builtIn =
        Callbacks.isBuiltIn(call) ? bag.builtIn(call.getFunc().getClass().getSimpleName()) : null;
    return builtIn != null ? builtIn : bag.algebraic(call);
  }

  private static Aggregates of(Expressions rows, List<PhysicalOperator> steps, boolean isFiltered)
      throws Unsupported, IOException {
    Aggregates bag = new Aggregates(rows, isFiltered);
    bag.checkHarmless(steps.stream().allMatch(NestedBag::isHarmless));
    for (PhysicalOperator step : steps) {
      bag.apply(step);
    }
    return bag;
  }

  /**
   * Accumulators see the rows of all groups. Pig computes nothing for a group that a FILTER has
   * dropped, so such rows must not cause a warning or an error.
   */
  private void checkHarmless(boolean isHarmless) throws Unsupported {
    if (isFiltered && !isHarmless) {
      throw new Unsupported(
          "it casts, divides or calls a function on the bags that a FILTER keeps");
    }
  }

  /** A bag that a LIMIT bounds is small enough to be a value. */
  private Column firstRows() throws Unsupported {
    if (!distinct.isEmpty()
        || order.constantLimit < 0
        || order.constantLimit > MOST_ROWS_IN_A_BAG) {
      throw new Unsupported(Relation.Grouping.BAG_IS_NEEDED);
    }
    List<Column> columns = Column.map(rows.input.columns, Column::shuffled);
    Expr entry =
        Expr.of(
            Type.BYTEARRAY,
            "list",
            order.key.encoded(),
            Expr.of(Type.BYTEARRAY, "row", Column.exprs(columns)));
    Expr bag =
        accumulated(
            Type.BYTEARRAY, Json.object("top", order.constantLimit), entry.where(condition));
    return new Column(
        order.isReversed ? plan.define(Expr.of(Type.BYTEARRAY, "reverse", bag)) : bag,
        new ColumnCodec(Column.codecs(columns)));
  }

  private void apply(PhysicalOperator step) throws Unsupported, IOException {
    if (order.add(rows, step)) {
      return;
    } else if (order.limit != null && !(step instanceof POProject)) {
      throw new Unsupported("a nested block goes on after its LIMIT");
    }
    List<Column> projected = NestedBag.projection(rows, step);
    if (projected != null) {
      List<Column> columns = new ArrayList<>();
      for (Column column : projected) {
        // A computed column must not warn or fail for a row that is not in the bag.
        columns.add(
            column.expr.args.isEmpty()
                ? column
                : column.with(plan.define(checked(column.expr).where(condition))));
      }
      rows = rows.on(rows.input.then(rows.input.node, columns));
    } else if (step instanceof POFilter) {
      Expr more = checked(Steps.condition(rows, (POFilter) step));
      condition = plan.define(Expr.of(Type.BOOLEAN, "isTrue", more.where(condition)));
    } else if (step instanceof PODistinct && order.isEmpty()) {
      Key key = new Key(plan, true, false);
      for (Column column : rows.input.columns) {
        boolean isWhole = column.encoding() == ValueEncoding.BYTEARRAYS;
        // The bytes of a row without a schema are equal just when its fields are.
        key.add(
            isWhole ? new Column(column.expr, ValueEncoding.BYTEARRAY) : column,
            DataType.UNKNOWN,
            false);
      }
      distinct =
          key.compared().stream().map(part -> part.where(condition)).collect(Collectors.toList());
      if (condition != null) {
        distinct.add(condition);
      }
      distinct.replaceAll(plan::define);
    } else {
      throw new Unsupported(Relation.Grouping.BAG_IS_NEEDED);
    }
  }

  /** After a DISTINCT, a function would be called for more rows than Pig calls it for. */
  private Expr checked(Expr expr) throws Unsupported {
    if (!expr.isPure && !distinct.isEmpty()) {
      throw new Unsupported("a nested block calls a UDF after a DISTINCT");
    }
    return expr;
  }

  /** The native form of one of Pig's own functions; null if it has none for this argument. */
  private @Nullable Column builtIn(String name) throws Unsupported {
    if (name.equals("COUNT_STAR") || name.equals("BagSize")) {
      return new Column(count(null), ValueEncoding.LONG);
    } else if (name.equals("IsEmpty")) {
      Expr isEmpty =
          Expr.of(
              Type.BOOLEAN,
              Json.object("compare", "equal"),
              count(null),
              Expr.integer(Type.LONG, 0));
      return new Column(isEmpty, ValueEncoding.BOOLEAN);
    }
    Column first = rows.input.column(0);
    if (name.equals("COUNT")) {
      return new Column(
          count(first.codec.showsNulls() ? first.expr : first.as(plan, ValueEncoding.OPAQUE).expr),
          ValueEncoding.LONG);
    } else if (name.matches("SUM|AVG|MIN|MAX") && first.encoding() == ValueEncoding.BYTEARRAY) {
      checkHarmless(false);
      ArgumentAdapter parse =
          name.equals("AVG") ? ArgumentAdapter.DOUBLE_OR_NULL : ArgumentAdapter.DOUBLE;
      Callback callback =
          new Callback(
              null, true, Collections.singletonList(first.codec), parse, ValueEncoding.DOUBLE);
      return numeric(
          name, plan.call("parseDouble", callback, Collections.singletonList(first.expr)));
    }
    Matcher typed = TYPED.matcher(name);
    if (!typed.matches() || !first.encoding().isNative()) {
      return null;
    }
    // SUM takes ints as longs and floats as doubles.
    String type = typed.group(1).replace("String", "Chararray").toUpperCase(Locale.ROOT);
    boolean fits =
        first.expr.type.name().equals(type)
            || (typed.group(2).equals("Sum") && widened(first.expr.type).name().equals(type));
    return fits ? numeric(typed.group(2), first.expr) : null;
  }

  private static Type widened(Type type) {
    return type == Type.INT ? Type.LONG : type == Type.FLOAT ? Type.DOUBLE : type;
  }

  private Column numeric(String name, Expr argument) {
    String function = name.toLowerCase(Locale.ROOT);
    Expr value = plan.define(argument.where(condition));
    Expr result =
        function.startsWith("m")
            ? accumulated(value.type, function, value)
            : accumulated(widened(value.type), "sum", value);
    if (function.equals("avg")) {
      result =
          Expr.of(
              Type.DOUBLE, "divide", result.castTo(Type.DOUBLE), count(value).castTo(Type.DOUBLE));
    }
    return new Column(result, ValueEncoding.valueOf(result.type.name()));
  }

  /** The number of the bag's rows, or of those in which a value is not null. */
  private Expr count(@Nullable Expr value) {
    Expr counts = condition == null ? Expr.integer(Type.BOOLEAN, 1) : condition;
    if (value != null) {
      Expr isPresent = Expr.of(Type.BOOLEAN, "not", Expr.of(Type.BOOLEAN, "isNull", value));
      counts = condition == null ? isPresent : Expr.of(Type.BOOLEAN, "and", condition, isPresent);
    }
    return accumulated(Type.LONG, "sum", counts);
  }

  private Expr accumulated(Type type, Object function, Expr value) {
    Object members =
        Json.object("function", function, "value", plan.id(value), "distinct", plan.ids(distinct));
    return plan.define(Expr.of(type, Json.object("accumulated", members)));
  }

  /** Has the JVM run the three stages of an algebraic function, as Pig's combiner does. */
  private Column algebraic(POUserFunc call) throws Unsupported, IOException {
    if (!(call.getFunc() instanceof Algebraic) || !order.isEmpty()) {
      throw new Unsupported(call.getFuncSpec().getClassName() + " needs each bag whole");
    }
    checkHarmless(Callbacks.isBuiltIn(call));
    List<Column> columns = rows.input.columns;
    ArgumentAdapter row =
        rows.input.hasSchema() ? ArgumentAdapter.BAG_OF_THE_ROW : ArgumentAdapter.BAG_OF_THE_VALUE;
    Callback initial =
        stage(call, POUserFunc.INITIAL, Column.codecs(columns), row, ValueEncoding.OPAQUE);
    List<ColumnCodec> partials = Collections.singletonList(new ColumnCodec(ValueEncoding.OPAQUES));
    Callback merge =
        stage(
            call,
            POUserFunc.INTERMEDIATE,
            partials,
            ArgumentAdapter.BAG_OF_THE_ITEMS,
            ValueEncoding.OPAQUE);
    Expr partial = plan.call("", initial, Column.exprs(columns)).where(condition);
    Expr merged =
        accumulated(Type.BYTEARRAY, Json.object("combine", plan.register(merge)), partial);

    boolean isCertain = Callbacks.returnsWhatItDeclares(call.getFunc(), call.getResultType());
    ValueEncoding result =
        isCertain ? ValueEncoding.of(call.getResultType()) : ValueEncoding.OPAQUE;
    List<ColumnCodec> one =
        Collections.singletonList(new ColumnCodec(ValueEncoding.OPAQUE).shuffled());
    Expr value =
        plan.call(
            "",
            stage(call, POUserFunc.FINAL, one, ArgumentAdapter.BAG_OF_THE_VALUE, result),
            Collections.singletonList(merged));
    if (condition != null) {
      // Pig calls the function itself on a bag that a filter has emptied.
      Callback whole =
          stage(call, null, Collections.emptyList(), ArgumentAdapter.BAG_OF_THE_VALUE, result);
      value =
          Expr.of(
              result.type,
              "choose",
              Expr.of(Type.BOOLEAN, "isNull", merged),
              plan.call("", whole, Collections.emptyList()),
              value);
    }
    return new Column(value, result);
  }

  private static Callback stage(
      POUserFunc call,
      @Nullable Byte which,
      List<ColumnCodec> arguments,
      ArgumentAdapter adapter,
      ValueEncoding result)
      throws IOException {
    POUserFunc stage;
    try {
      stage = call.clone();
    } catch (CloneNotSupportedException e) {
      throw new IOException(e);
    }
    if (which != null) {
      stage.setAlgebraicFunction(which);
    }
    stage.setResultType(
        which == null || which == POUserFunc.FINAL ? call.getResultType() : DataType.TUPLE);
    return new Callback(
        Operands.planOf(stage), Callbacks.isBuiltIn(call), arguments, adapter, result);
  }
}
