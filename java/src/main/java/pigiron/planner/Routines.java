package pigiron.planner;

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
import pigiron.rows.Encoding;
import pigiron.rows.Form;
import pigiron.rows.Routine;

/**
 * Makes one routine: Pig's own operator over a tuple of arguments that the engine computes. An
 * operand that has no native form stays inside the routine, so that its value never has to be
 * encoded.
 */
final class Routines {
  private final Expressions expressions;
  private final PhysicalPlan plan = new PhysicalPlan();

  /**
   * What a native function would get: the routine's arguments, and its constants in their places.
   */
  private final List<Expr> args = new ArrayList<>();

  private final List<Encoding> arguments = new ArrayList<>();
  private boolean isOneOperator = true;
  private boolean isPure = true;

  Routines(Expressions expressions) {
    this.expressions = expressions;
  }

  Column call(PhysicalOperator op, Form result) throws Unsupported, IOException {
    boolean castsText = Expressions.castsText(op) && Expressions.isColumn(Operands.of(op).get(0));
    include(op, false);
    if (castsText && !result.isNative() && arguments.get(0).form == Form.BYTEARRAY) {
      return new Column(args.get(0), new Encoding(plan));
    }
    passArgumentsWhole();

    boolean isKnownByName =
        isOneOperator
            && !(op instanceof POUserFunc && ((POUserFunc) op).getFuncSpec().getCtorArgs() != null)
            && result.isNative()
            && arguments.stream().allMatch(argument -> argument.form.isNative());
    return new Column(
        Expr.call(
            result.type,
            isKnownByName ? name(op) : "",
            new Routine(plan, isPure, arguments, result),
            args),
        result);
  }

  private static String name(PhysicalOperator op) {
    if (isScalar(op)) {
      return "scalar";
    } else if (op instanceof PORegexp) {
      return "matches";
    }
    return op instanceof POUserFunc ? ((POUserFunc) op).getFunc().getClass().getName() : "";
  }

  static boolean isScalar(PhysicalOperator op) {
    return op instanceof POUserFunc && ((POUserFunc) op).getFunc() instanceof ReadScalars;
  }

  /** A function that takes just the routine's arguments is handed their tuple, not each in turn. */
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
      if (!Expressions.isColumn(operand) && (isLazy || !expressions.form(operand).isNative())) {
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
        arguments.add(column.encoding);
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
