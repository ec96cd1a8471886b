package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import org.apache.pig.EvalFunc;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POAnd;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POBinCond;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POOr;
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
import pigiron.values.ColumnCodec;
import pigiron.values.ValueEncoding;

/**
 * Makes one callback: Pig's own operator over a tuple of arguments that the engine computes. An
 * operand that has no native form stays inside the callback, so that its value never has to be
 * encoded.
 */
public final class Callbacks {
  private final Expressions expressions;
  private final PhysicalPlan plan = new PhysicalPlan();

  /**
   * What a native function would get: the callback's arguments, and its constants in their places.
   */
  private final List<Expr> args = new ArrayList<>();

  private final List<ColumnCodec> arguments = new ArrayList<>();
  private boolean isOneOperator = true;
  private boolean isPure = true;

  Callbacks(Expressions expressions) {
    this.expressions = expressions;
  }

  Column call(PhysicalOperator op, ValueEncoding result) throws Unsupported, IOException {
    boolean castsText =
        Expressions.castsText(op) && expressions.column(Operands.of(op).get(0)) != null;
    include(op, false);
    if (castsText && !result.isNative() && arguments.get(0).encoding == ValueEncoding.BYTEARRAY) {
      return new Column(args.get(0), new ColumnCodec(plan));
    }
    passArgumentsWhole();
    boolean isKnownByName =
        isOneOperator
            && !(op instanceof POUserFunc && ((POUserFunc) op).getFuncSpec().getCtorArgs() != null)
            && result.isNative()
            && arguments.stream().allMatch(argument -> argument.encoding.isNative());
    Callback callback = new Callback(plan, isPure, arguments, ArgumentAdapter.NONE, result);
    return new Column(expressions.plan.call(isKnownByName ? name(op) : "", callback, args), result);
  }

  private static String name(PhysicalOperator op) {
    if (isScalar(op)) {
      return "scalar";
    } else if (op instanceof PORegexp) {
      return "matches";
    } else if (Casters.decodesLine(op)) {
      return org.apache.pig.builtin.TextLoader.class.getName();
    }
    return op instanceof POUserFunc ? ((POUserFunc) op).getFunc().getClass().getName() : "";
  }

  public static boolean isScalar(PhysicalOperator op) {
    return op instanceof POUserFunc && ((POUserFunc) op).getFunc() instanceof ReadScalars;
  }

  /**
   * A function that takes just the callback's arguments is handed their tuple, not each in turn.
   */
  private void passArgumentsWhole() {
    List<PhysicalOperator> roots = new ArrayList<>(plan.getRoots());
    List<PhysicalOperator> takers = plan.getSuccessors(roots.get(0));
    if (takers != null
        && takers.get(0) instanceof POUserFunc
        && roots.stream().allMatch(Expressions::isColumn)
        && new HashSet<>(roots).equals(new HashSet<>(Operands.of(takers.get(0))))) {
      PhysicalOperator function = takers.get(0);
      roots.forEach(plan::remove);
      function.setInputs(null);
    }
  }

  /** Under a condition nothing but columns may be computed ahead, since Pig might skip it. */
  private PhysicalOperator include(PhysicalOperator op, boolean isUnderCondition)
      throws Unsupported, IOException {
    isPure &= !(op instanceof POUserFunc) || isPure((POUserFunc) op);
    boolean isLazy =
        isUnderCondition || op instanceof POBinCond || op instanceof POAnd || op instanceof POOr;
    List<PhysicalOperator> operands = new ArrayList<>();
    for (PhysicalOperator operand : Operands.of(op)) {
      // A pattern that is a scalar has no native kernel, and may be long.
      boolean staysInside = isLazy || (op instanceof PORegexp && isScalar(operand));
      if (expressions.column(operand) == null
          && (staysInside || !expressions.encoding(operand).isNative())) {
        isOneOperator = false;
        operands.add(include(operand, isLazy));
        continue;
      }
      Column column = expressions.translate(operand);
      args.add(column.expr);
      if (column.expr.isConstant) {
        operands.add(include(operand, true));
      } else {
        operands.add(include(Operands.projection(arguments.size(), operand.getResultType()), true));
        arguments.add(column.codec);
      }
    }
    Operands.rewire(plan, op, operands);
    return op;
  }

  static boolean isBuiltIn(POUserFunc call) {
    return isBuiltIn(call.getFunc());
  }

  static boolean isBuiltIn(EvalFunc<?> function) {
    return function.getClass().getName().startsWith("org.apache.pig.builtin.")
        && !(function instanceof GenericInvoker);
  }

  private static boolean isPure(POUserFunc call) {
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
}
