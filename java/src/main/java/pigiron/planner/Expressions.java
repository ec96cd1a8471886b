package pigiron.planner;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.pig.FuncSpec;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.Add;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.ComparisonOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.ConstantExpression;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.Divide;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.EqualToExpr;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.ExpressionOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.GTOrEqualToExpr;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.GreaterThanExpr;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.LTOrEqualToExpr;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.LessThanExpr;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.Mod;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.Multiply;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.NotEqualToExpr;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POAnd;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POBinCond;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POCast;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POIsNull;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POMapLookUp;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.PONegative;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.PONot;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POOr;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POProject;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.PORegexp;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.PORelationToExprProject;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POUserFunc;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.Subtract;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.data.DataByteArray;
import org.apache.pig.data.DataType;
import org.apache.pig.impl.builtin.IdentityColumn;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.rows.Chararrays;
import pigiron.rows.Form;

/** Translates Pig's physical expressions. What the engine has no operator for becomes a routine. */
final class Expressions {
  /** The engine recurses on the JVM's stack, which it must not overflow. */
  static final int DEEPEST = 160;

  private static final Map<Class<?>, Object> OPERATORS = new HashMap<>();

  static {
    OPERATORS.put(Add.class, "add");
    OPERATORS.put(Subtract.class, "subtract");
    OPERATORS.put(Multiply.class, "multiply");
    OPERATORS.put(Divide.class, "divide");
    OPERATORS.put(Mod.class, "remainder");
    OPERATORS.put(PONegative.class, "negate");
    OPERATORS.put(EqualToExpr.class, Json.object("compare", "equal"));
    OPERATORS.put(NotEqualToExpr.class, Json.object("compare", "notEqual"));
    OPERATORS.put(LessThanExpr.class, Json.object("compare", "less"));
    OPERATORS.put(LTOrEqualToExpr.class, Json.object("compare", "lessOrEqual"));
    OPERATORS.put(GreaterThanExpr.class, Json.object("compare", "greater"));
    OPERATORS.put(GTOrEqualToExpr.class, Json.object("compare", "greaterOrEqual"));
    OPERATORS.put(POAnd.class, "and");
    OPERATORS.put(POOr.class, "or");
    OPERATORS.put(PONot.class, "not");
    OPERATORS.put(POIsNull.class, "isNull");
    OPERATORS.put(POBinCond.class, "choose");
    OPERATORS.put(POCast.class, "cast");
  }

  final Relation input;

  /** Whether the scalars in use are sure to be of their declared types. */
  private final boolean hasTypedScalars;

  private final IdentityHashMap<PhysicalOperator, Form> forms = new IdentityHashMap<>();

  Expressions(Relation input, boolean hasTypedScalars) {
    this.input = input;
    this.hasTypedScalars = hasTypedScalars;
  }

  /** Takes the plan apart: its operators may end up in routines. */
  Column translate(PhysicalPlan plan) throws Unsupported, IOException {
    for (PhysicalOperator op : plan) {
      if (op instanceof PORegexp) {
        // Pig gives it the type of its operand, and asks it for a boolean all the same.
        op.setResultType(DataType.BOOLEAN);
      }
      checkNotNested(op);
      if (isColumn(op) && ((POProject) op).isProjectToEnd()) {
        throw new Unsupported("it takes all the fields of a row without a schema");
      } else if (op instanceof POUserFunc
          && Operands.of(op).isEmpty()
          && !Routines.isBuiltIn((POUserFunc) op)) {
        throw new Unsupported("a function without arguments is given the whole row");
      }
    }
    PhysicalOperator leaf = plan.getLeaves().get(0);
    // Pig wraps a column in this when a GENERATE has it twice.
    boolean isCopy =
        leaf instanceof POUserFunc && ((POUserFunc) leaf).getFunc() instanceof IdentityColumn;
    return translate(isCopy ? Operands.of(leaf).get(0) : leaf);
  }

  Column translate(PhysicalOperator op) throws Unsupported, IOException {
    Column column = translateAtAnyDepth(op);
    if (column.expr.depth > DEEPEST) {
      throw new Unsupported("its expressions are nested more than " + DEEPEST + " deep");
    }
    return column;
  }

  private Column translateAtAnyDepth(PhysicalOperator op) throws Unsupported, IOException {
    Form form = form(op);
    if (isColumn(op)) {
      Column column = input.column(((POProject) op).getColumn());
      return new Column(column.expr.reference(), column.encoding);
    } else if (isNull(op) && form.isNative()) {
      return new Column(Expr.constant(form.type, "null"), form);
    } else if (op instanceof ConstantExpression && form.isNative()) {
      return new Column(constant(((ConstantExpression) op).getValue(), form), form);
    } else if (isNative(op)) {
      List<Expr> args = new ArrayList<>();
      for (PhysicalOperator operand : Operands.flattened(op)) {
        args.add(translate(operand).expr);
      }
      return new Column(
          Expr.of(form.type, Objects.requireNonNull(OPERATORS.get(op.getClass())), args), form);
    }
    return new Routines(this).call(op, form);
  }

  private static Expr constant(Object value, Form form) {
    switch (form) {
      case CHARARRAY:
        return Expr.constant(form.type, Json.object("text", Chararrays.encode((String) value)));
      case BYTEARRAY:
        return Expr.constant(form.type, Json.object("text", ((DataByteArray) value).get()));
      default:
        boolean isReal = form == Form.FLOAT || form == Form.DOUBLE;
        return Expr.constant(form.type, Json.object(isReal ? "real" : "integer", form.bits(value)));
    }
  }

  static void checkNotNested(PhysicalOperator op) throws Unsupported {
    if (!(op instanceof ExpressionOperator) || op instanceof PORelationToExprProject) {
      throw new Unsupported("it has a nested block");
    }
  }

  static boolean isColumn(PhysicalOperator op) {
    return op instanceof POProject && Operands.of(op).isEmpty();
  }

  private static boolean isNull(PhysicalOperator op) {
    return op instanceof ConstantExpression
        ? ((ConstantExpression) op).getValue() == null
        : op instanceof POCast && isNull(Operands.of(op).get(0));
  }

  /** Whether the engine has the operator, for these operands. */
  private boolean isNative(PhysicalOperator op) throws IOException {
    if (!OPERATORS.containsKey(op.getClass()) || !Form.of(op.getResultType()).isNative()) {
      return false;
    }
    Set<Form> operands = new HashSet<>();
    List<PhysicalOperator> all = Operands.flattened(op);
    for (PhysicalOperator operand : op instanceof POBinCond ? all.subList(1, 3) : all) {
      operands.add(form(operand));
    }
    Form operand = operands.iterator().next();
    if (operands.size() > 1 || !operand.isNative() || !form(all.get(0)).isNative()) {
      return false;
    } else if (op instanceof POCast) {
      return op.getResultType() != DataType.BYTEARRAY
          && (operand != Form.BYTEARRAY || castsText(op));
    }
    return op instanceof ComparisonOperator || operand.pigType == op.getResultType();
  }

  /** Whether this is a cast by the converter of our storage. */
  static boolean castsText(PhysicalOperator op) {
    FuncSpec loader = op instanceof POCast ? ((POCast) op).getFuncSpec() : null;
    return loader != null && Storages.isOurs(loader.getClassName());
  }

  /** The form of an operator's result: opaque unless its class is certain. */
  Form form(PhysicalOperator op) throws IOException {
    Form form = forms.get(op);
    if (form == null) {
      form =
          isColumn(op)
              ? input.column(((POProject) op).getColumn()).form()
              : isCertain(op) ? Form.of(op.getResultType()) : Form.OPAQUE;
      forms.put(op, form);
    }
    return form;
  }

  private boolean isCertain(PhysicalOperator op) throws IOException {
    if (op instanceof ConstantExpression) {
      return isNull(op)
          || DataType.findType(((ConstantExpression) op).getValue()) == op.getResultType();
    } else if (Routines.isScalar(op)) {
      return hasTypedScalars && op.getResultType() != DataType.BYTEARRAY;
    } else if (op instanceof POUserFunc) {
      return Routines.returnsWhatItDeclares(((POUserFunc) op).getFunc(), op.getResultType());
    } else if (op instanceof POBinCond) {
      return isNative(op);
    } else if (op instanceof POCast) {
      // A cast to the type that a value is said to have passes it through.
      PhysicalOperator operand = Operands.of(op).get(0);
      return op.getResultType() != DataType.BYTEARRAY
          && (operand.getResultType() != op.getResultType() || form(operand).isNative());
    }
    return !(op instanceof POProject || op instanceof POMapLookUp);
  }
}
