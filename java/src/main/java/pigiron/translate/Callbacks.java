package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.pig.EvalFunc;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.ConstantExpression;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.PORegexp;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POUserFunc;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.builtin.GenericInvoker;
import org.apache.pig.builtin.Nondeterministic;
import org.apache.pig.data.DataType;
import org.apache.pig.impl.builtin.ReadScalars;
import pigiron.plan.Expr;
import pigiron.values.ArgumentAdapter;
import pigiron.values.Callback;
import pigiron.values.ValueEncoding;

/**
 * Makes one callback: Pig's own operator over a tuple of arguments that the engine computes. An
 * operand that only the JVM can compute, and that has no simple type, stays inside the callback, so
 * that its value never has to be encoded.
 */
public final class Callbacks {
  private final Expressions expressions;
  private final PhysicalOperator op;
  private final PhysicalPlan plan = new PhysicalPlan();

  /**
   * What a native function would get: the callback's arguments, and its constants in their places.
   */
  private final List<Column> args = new ArrayList<>();

  /** For each of those, the encoding of its declared type if its class is not certain. */
  private final List<ValueEncoding> expected = new ArrayList<>();

  private boolean isOneOperator = true;
  private boolean isPure = true;

  /** Takes the operator apart. */
  Callbacks(Expressions expressions, PhysicalOperator op) throws Unsupported, IOException {
    this.expressions = expressions;
    this.op = op;
    include(op);
    passArgumentsWhole();
  }

  /** Has every argument passed as a datum. */
  Callbacks boxed() {
    args.replaceAll(arg -> arg.expr.isConstant ? arg : arg.boxed());
    return this;
  }

  /** The call, by the kernel of that name if there is one. That gets {@code more} constants too. */
  Expr call(String name, ValueEncoding result, Expr... more) {
    return call(isOneOperator ? name : "", args, ArgumentAdapter.NONE, result, more);
  }

  private Expr call(
      String name,
      List<Column> given,
      ArgumentAdapter adapter,
      ValueEncoding result,
      Expr... more) {
    List<Expr> all = Column.exprs(given);
    all.addAll(Arrays.asList(more));
    return expressions.plan.call(name, callback(given, adapter, result), all);
  }

  private Callback callback(List<Column> given, ArgumentAdapter adapter, ValueEncoding result) {
    return new Callback(plan, isPure, Column.encodings(varying(given)), adapter, result);
  }

  private static List<Column> varying(List<Column> columns) {
    return columns.stream().filter(column -> !column.expr.isConstant).collect(Collectors.toList());
  }

  /** The call of a function, which gets its arguments as simple values where they are such. */
  Expr function(String name, ValueEncoding result) {
    return isOneOperator && isPure && !name.isEmpty()
        ? guarded(result, typed -> call(name, typed, ArgumentAdapter.NONE, result))
        : call(name, result);
  }

  /** The call of an Accumulator, which gets its bags in pieces. */
  Expr accumulation(ValueEncoding result) {
    return call("", args, ArgumentAdapter.PIECES, result);
  }

  /** What {@code body} makes of the arguments, where they have their declared types. */
  Expr guarded(ValueEncoding result, Function<List<Column>, Expr> body) {
    if (expected.equals(Column.encodings(args))) {
      return body.apply(args);
    }
    List<Column> typed = new ArrayList<>();
    for (int i = 0; i < args.size(); i++) {
      ValueEncoding encoding = expected.get(i);
      typed.add(
          args.get(i).expr.isConstant
              ? args.get(i)
              : new Column(expressions.plan.parameter(encoding.type), encoding));
    }
    return expressions.plan.guarded(
        callback(args, ArgumentAdapter.NONE, result),
        Column.exprs(varying(args)),
        Column.exprs(varying(typed)),
        body.apply(typed));
  }

  /** The name of the kernel that an operator may have. */
  static String name(PhysicalOperator op) {
    if (isScalar(op)) {
      return ":scalar";
    } else if (op instanceof PORegexp) {
      return ":matches";
    }
    return op instanceof POUserFunc && ((POUserFunc) op).getFuncSpec().getCtorArgs() == null
        ? ((POUserFunc) op).getFunc().getClass().getName()
        : "";
  }

  public static boolean isScalar(PhysicalOperator op) {
    return op instanceof POUserFunc && ((POUserFunc) op).getFunc() instanceof ReadScalars;
  }

  /**
   * A function that takes just the callback's arguments is handed their tuple, not each in turn.
   */
  private void passArgumentsWhole() {
    List<PhysicalOperator> operands = Operands.of(op);
    if (op instanceof POUserFunc
        && isOneOperator
        && operands.stream().allMatch(Expressions::isColumn)) {
      operands.forEach(plan::remove);
      op.setInputs(null);
    }
  }

  private PhysicalOperator include(PhysicalOperator part) throws Unsupported, IOException {
    isPure &= !(part instanceof POUserFunc) || isPure((POUserFunc) part);
    List<PhysicalOperator> operands = new ArrayList<>();
    for (PhysicalOperator operand : Operands.of(part)) {
      // A pattern that is a scalar has no native kernel, and may be long.
      if (!expressions.isAtHand(operand) || (part instanceof PORegexp && isScalar(operand))) {
        isOneOperator = false;
        operands.add(include(operand));
        continue;
      }
      Column column = expressions.translate(operand);
      if (operand instanceof ConstantExpression) {
        operands.add(operand);
        plan.add(operand);
      } else {
        column = column.expr.isConstant ? column.defined(expressions.plan) : column;
        operands.add(include(Operands.projection(varying(args).size(), operand.getResultType())));
      }
      args.add(column);
      boolean isUncertain = column.shape.type == DataType.UNKNOWN && !column.expr.isConstant;
      expected.add(isUncertain ? ValueEncoding.of(operand.getResultType()) : column.encoding);
    }
    Operands.rewire(plan, part, operands);
    return part;
  }

  static boolean isBuiltIn(POUserFunc call) {
    return isBuiltIn(call.getFunc());
  }

  static boolean isBuiltIn(EvalFunc<?> function) {
    return function.getClass().getName().startsWith("org.apache.pig.builtin.")
        && !(function instanceof GenericInvoker);
  }

  /** The name of one of Pig's own functions; empty for any other. */
  static String builtInName(POUserFunc call) {
    return isBuiltIn(call) ? call.getFunc().getClass().getSimpleName() : "";
  }

  static boolean isPure(POUserFunc call) {
    Class<?> function = call.getFunc().getClass();
    return isBuiltIn(call)
        && !Operands.of(call).isEmpty()
        && !function.isAnnotationPresent(Nondeterministic.class)
        && !Arrays.asList("Assert", "Bloom", "InvokerGenerator").contains(function.getSimpleName());
  }

  /** Pig checks no value against its schema, so only the Java return type can be relied on. */
  static boolean returnsWhatItDeclares(EvalFunc<?> function, byte declared) {
    return DataType.findType(function.getReturnType()) == declared;
  }

  static Shape declaredShape(POUserFunc call) {
    return returnsWhatItDeclares(call.getFunc(), call.getResultType())
        ? Shape.of(call.getResultType())
        : Shape.ANY;
  }
}
