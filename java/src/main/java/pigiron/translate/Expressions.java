package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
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
import org.jspecify.annotations.Nullable;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.values.Chararrays;
import pigiron.values.ValueEncoding;

/**
 * Translates Pig's physical expressions. What the engine has no operator for becomes a callback.
 */
final class Expressions {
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

  final PlanBuilder plan;
  final Relation input;

  /** Whether the scalars in use are sure to be of their declared types. */
  private final boolean hasTypedScalars;

  private final IdentityHashMap<PhysicalOperator, ValueEncoding> encodings =
      new IdentityHashMap<>();
  private final IdentityHashMap<PhysicalOperator, Optional<Column>> columns =
      new IdentityHashMap<>();

  Expressions(PlanBuilder plan, Relation input, boolean hasTypedScalars) {
    this.plan = plan;
    this.input = input;
    this.hasTypedScalars = hasTypedScalars;
  }

  /** For the same statement's expressions on other rows, such as those of a bag. */
  Expressions on(Relation rows) {
    return new Expressions(plan, rows, hasTypedScalars);
  }

  /** Takes the plan apart: its operators may end up in callbacks. */
  Column translate(PhysicalPlan expression) throws Unsupported, IOException {
    for (PhysicalOperator op : expression) {
      if (op instanceof PORegexp) {
        // Pig gives it the type of its operand, and asks it for a boolean all the same.
        op.setResultType(DataType.BOOLEAN);
      } else if (isColumn(op) && ((POProject) op).isProjectToEnd()) {
        throw new Unsupported("it takes all the fields of a row without a schema");
      } else if (op instanceof POUserFunc
          && Operands.of(op).isEmpty()
          && !Callbacks.isBuiltIn((POUserFunc) op)) {
        throw new Unsupported("a function without arguments is given the whole row");
      }
    }
    return translate(Operands.result(expression));
  }

  Column translate(PhysicalOperator op) throws Unsupported, IOException {
    Column column = translateAtAnyDepth(op);
    if (column.expr.depth > Relation.DEEPEST) {
      throw new Unsupported("its expressions are nested more than " + Relation.DEEPEST + " deep");
    }
    return column;
  }

  /**
   * The column that an operator only names: one of the input's, a field of one, or an aggregate.
   */
  @Nullable Column column(PhysicalOperator op) throws Unsupported, IOException {
    Optional<Column> known = columns.get(op);
    if (known == null) {
      known = Optional.ofNullable(findColumn(op));
      columns.put(op, known);
    }
    return known.orElse(null);
  }

  private @Nullable Column findColumn(PhysicalOperator op) throws Unsupported, IOException {
    Column aggregate =
        input.grouping == null
            ? null
            : Aggregates.translate(on(input.grouping.rows), op, input.grouping.isFiltered);
    if (aggregate != null) {
      return aggregate;
    } else if (isColumn(op)) {
      return input.column(((POProject) op).getColumn());
    } else if (!(op instanceof ExpressionOperator) || op instanceof PORelationToExprProject) {
      input.whole();
      throw new Unsupported("it has a nested block");
    } else if (op instanceof POProject && ((POProject) op).getColumns().size() == 1) {
      Column tuple = column(Operands.of(op).get(0));
      return tuple == null || tuple.fields == null
          ? null
          : tuple.fields.get(((POProject) op).getColumn());
    }
    return null;
  }

  private Column translateAtAnyDepth(PhysicalOperator op) throws Unsupported, IOException {
    ValueEncoding encoding = encoding(op);
    Column column = column(op);
    if (column != null) {
      return column;
    } else if (isNull(op) && encoding.isNative()) {
      return new Column(Expr.constant(encoding.type, "null"), encoding);
    } else if (op instanceof ConstantExpression && encoding.isNative()) {
      return new Column(constant(((ConstantExpression) op).getValue(), encoding), encoding);
    } else if (isNative(op)) {
      List<Expr> args = new ArrayList<>();
      for (PhysicalOperator operand : Operands.flattened(op)) {
        args.add(translate(operand).expr);
      }
      return new Column(
          Expr.of(encoding.type, Objects.requireNonNull(OPERATORS.get(op.getClass())), args),
          encoding);
    }
    return new Callbacks(this).call(op, encoding);
  }

  private static Expr constant(Object value, ValueEncoding encoding) {
    switch (encoding) {
      case CHARARRAY:
        return Expr.text(encoding.type, Chararrays.encode((String) value));
      case BYTEARRAY:
        return Expr.text(encoding.type, ((DataByteArray) value).get());
      case FLOAT:
      case DOUBLE:
        return Expr.constant(encoding.type, Json.object("real", encoding.bits(value)));
      default:
        return Expr.integer(encoding.type, encoding.bits(value));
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
  private boolean isNative(PhysicalOperator op) throws Unsupported, IOException {
    if (!OPERATORS.containsKey(op.getClass()) || !ValueEncoding.of(op.getResultType()).isNative()) {
      return false;
    }
    Set<ValueEncoding> operands = new HashSet<>();
    List<PhysicalOperator> all = Operands.flattened(op);
    for (PhysicalOperator operand : op instanceof POBinCond ? all.subList(1, 3) : all) {
      operands.add(encoding(operand));
    }
    ValueEncoding operand = operands.iterator().next();
    if (operands.size() > 1 || !operand.isNative() || !encoding(all.get(0)).isNative()) {
      return false;
    } else if (op instanceof POCast) {
      return op.getResultType() != DataType.BYTEARRAY
          && (operand != ValueEncoding.BYTEARRAY || castsText(op));
    }
    return op instanceof ComparisonOperator || operand.pigType == op.getResultType();
  }

  /** Whether this is a cast by PigStorage's converter. */
  static boolean castsText(PhysicalOperator op) {
    return Casters.isStocks(op);
  }

  /** The encoding of an operator's result, which is opaque unless its class is certain. */
  ValueEncoding encoding(PhysicalOperator op) throws Unsupported, IOException {
    ValueEncoding encoding = encodings.get(op);
    if (encoding == null) {
      Column column = column(op);
      encoding =
          column != null
              ? column.encoding()
              : isCertain(op) ? ValueEncoding.of(op.getResultType()) : ValueEncoding.OPAQUE;
      encodings.put(op, encoding);
    }
    return encoding;
  }

  private boolean isCertain(PhysicalOperator op) throws Unsupported, IOException {
    if (op instanceof ConstantExpression) {
      return isNull(op)
          || DataType.findType(((ConstantExpression) op).getValue()) == op.getResultType();
    } else if (Callbacks.isScalar(op)) {
      return hasTypedScalars && op.getResultType() != DataType.BYTEARRAY;
    } else if (op instanceof POUserFunc) {
      return Callbacks.returnsWhatItDeclares(((POUserFunc) op).getFunc(), op.getResultType());
    } else if (op instanceof POBinCond) {
      return isNative(op);
    } else if (op instanceof POCast) {
      // A cast to the type that a value is said to have passes it through.
      PhysicalOperator operand = Operands.of(op).get(0);
      return op.getResultType() != DataType.BYTEARRAY
          && (operand.getResultType() != op.getResultType() || encoding(operand).isNative());
    }
    return !(op instanceof POProject || op instanceof POMapLookUp);
  }
}
