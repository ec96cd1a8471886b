package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.Add;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.ComparisonOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.ConstantExpression;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.Divide;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.EqualToExpr;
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
import pigiron.values.Datums;
import pigiron.values.Type;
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
    OPERATORS.put(POCast.class, "cast");
  }

  final PlanBuilder plan;
  final Relation input;

  /** Whether the scalars in use are sure to be of their declared types. */
  private final boolean hasTypedScalars;

  /** Whether stock Pig would give this statement's Accumulators their bags in pieces. */
  boolean accumulates;

  /** Whether stock Pig's shuffle would sort this statement's bags. */
  boolean hasSortedBags;

  private final IdentityHashMap<PhysicalOperator, Shape> shapes = new IdentityHashMap<>();
  private final IdentityHashMap<PhysicalOperator, Optional<Column>> columns =
      new IdentityHashMap<>();

  /**
   * Pig copies a nested statement for each use of it. Here it is computed once, unless it calls a
   * UDF.
   */
  private final Map<@Nullable String, Column> statements = new HashMap<>();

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
    return translate(checked(expression));
  }

  /** The operator that gives an expression's value. */
  private static PhysicalOperator checked(PhysicalPlan expression) throws Unsupported {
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
    return Operands.result(expression);
  }

  Column translate(PhysicalOperator op) throws Unsupported, IOException {
    Column column = translateAtAnyDepth(op);
    if (column.expr.depth > Relation.DEEPEST) {
      throw new Unsupported("its expressions are nested more than " + Relation.DEEPEST + " deep");
    }
    return column;
  }

  /**
   * What an operator gives, if it names a column or works on bags, which no callback can include.
   */
  private @Nullable Column column(PhysicalOperator op) throws Unsupported, IOException {
    Optional<Column> known = columns.get(op);
    if (known == null) {
      known = Optional.ofNullable(findColumn(op));
      columns.put(op, known);
    }
    return known.orElse(null);
  }

  private @Nullable Column findColumn(PhysicalOperator op) throws Unsupported, IOException {
    if (isColumn(op)) {
      return input.column(((POProject) op).getColumn());
    }
    String statement = Operands.statement(op);
    Column column = statements.get(statement);
    if (column == null && input.grouping != null) {
      column = GroupAggregates.translate(this, input.grouping, op);
    }
    column = column == null ? Bags.translate(this, op) : column;
    if (column != null && statement != null && column.expr.isPure) {
      column = column.defined(plan);
      statements.put(statement, column);
    } else if (column == null
        && accumulates
        && op instanceof POUserFunc
        && !Callbacks.isBuiltIn((POUserFunc) op)) {
      Shape shape = Callbacks.declaredShape((POUserFunc) op);
      return new Column(new Callbacks(this, op).accumulation(ValueEncoding.of(shape.type)), shape);
    }
    return column;
  }

  private Column translateAtAnyDepth(PhysicalOperator op) throws Unsupported, IOException {
    Shape shape = shape(op);
    ValueEncoding encoding = ValueEncoding.of(shape.type);
    Column column = column(op);
    List<PhysicalOperator> operands = Operands.flattened(op);
    if (column != null) {
      return column;
    } else if (isConstant(op)) {
      return new Column(
          constant(isNull(op) ? null : ((ConstantExpression) op).getValue(), encoding), shape);
    } else if (op instanceof POAnd || op instanceof POOr || op instanceof PONot) {
      List<Column> truths =
          Column.map(translate(operands), truth -> truth.as(plan, ValueEncoding.BOOLEAN));
      return new Column(
          Expr.of(
              Type.BOOLEAN,
              op instanceof POAnd ? "and" : op instanceof POOr ? "or" : "not",
              Column.exprs(truths)),
          shape);
    } else if (op instanceof POBinCond) {
      return choose(translate(operands), shape);
    } else if (op instanceof POIsNull && isAtHand(operands.get(0))) {
      return new Column(Expr.of(Type.BOOLEAN, "isNull", translate(operands.get(0)).expr), shape);
    } else if (op instanceof POUserFunc
        && Callbacks.builtInName((POUserFunc) op).equals("TOTUPLE")
        && hasKernel(op)) {
      return Column.tuple(translate(operands));
    } else if (op instanceof POProject && hasKernel(op)) {
      return translate(operands.get(0)).field(((POProject) op).getColumn());
    } else if (op instanceof POMapLookUp) {
      Expr key = constant(((POMapLookUp) op).getLookUpKey(), ValueEncoding.CHARARRAY);
      return Column.ofDatum(
          new Callbacks(this, op).call(":lookUp", ValueEncoding.DATUM, key), shape);
    } else if (isOperator(op)) {
      Function<List<Column>, Expr> apply =
          args ->
              Expr.of(
                  encoding.type,
                  Objects.requireNonNull(OPERATORS.get(op.getClass())),
                  Column.exprs(args));
      boolean isCertain = true;
      for (PhysicalOperator operand : operands) {
        isCertain &= shape(operand).type != DataType.UNKNOWN;
      }
      return new Column(
          isCertain
              ? apply.apply(translate(operands))
              : new Callbacks(this, op).guarded(encoding, apply),
          shape);
    } else if (op instanceof POCast) {
      return Casts.translate(this, (POCast) op);
    } else if (op instanceof ComparisonOperator
        && ((ComparisonOperator) op).getOperandType() == DataType.DATETIME) {
      return new Column(
          new Callbacks(this, op).function(":" + op.getClass().getSimpleName(), encoding), shape);
    }
    String name =
        encoding.isSimple() || hasKernel(op) || Callbacks.isScalar(op) ? Callbacks.name(op) : "";
    return new Column(new Callbacks(this, op).function(name, encoding), shape);
  }

  private List<Column> translate(List<PhysicalOperator> operands) throws Unsupported, IOException {
    List<Column> all = new ArrayList<>();
    for (PhysicalOperator operand : operands) {
      all.add(translate(operand));
    }
    return all;
  }

  private Column choose(List<Column> operands, Shape shape) {
    Expr condition = operands.get(0).as(plan, ValueEncoding.BOOLEAN).expr;
    boolean areAlike = operands.get(1).encoding == operands.get(2).encoding;
    List<Column> branches =
        Column.map(operands.subList(1, 3), branch -> areAlike ? branch : branch.boxed());
    Expr chosen =
        Expr.of(
            branches.get(0).expr.type,
            "choose",
            condition,
            branches.get(0).expr,
            branches.get(1).expr);
    return areAlike ? new Column(chosen, shape) : Column.ofDatum(chosen, shape);
  }

  private static Expr constant(@Nullable Object value, ValueEncoding encoding) throws IOException {
    if (value == null) {
      return Expr.constant(encoding.type, "null");
    }
    switch (encoding) {
      case CHARARRAY:
        return Expr.text(encoding.type, Chararrays.encode((String) value));
      case BYTEARRAY:
        return Expr.text(encoding.type, ((DataByteArray) value).get());
      case DATUM:
        return Expr.text(encoding.type, Datums.of(value));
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

  private static boolean isConstant(PhysicalOperator op) {
    return op instanceof ConstantExpression || isNull(op);
  }

  private static boolean isNull(PhysicalOperator op) {
    return op instanceof ConstantExpression
        ? ((ConstantExpression) op).getValue() == null
        : op instanceof POCast && isNull(Operands.of(op).get(0));
  }

  /** Whether the engine has the operator, if its operands are of their declared types. */
  private boolean isOperator(PhysicalOperator op) throws Unsupported, IOException {
    if (!OPERATORS.containsKey(op.getClass()) || !ValueEncoding.of(op.getResultType()).isSimple()) {
      return false;
    }
    byte declared = Operands.of(op).get(0).getResultType();
    for (PhysicalOperator operand : Operands.of(op)) {
      byte type = shape(operand).type;
      boolean mayFit = type == declared || (type == DataType.UNKNOWN && isAtHand(operand));
      if (!mayFit
          || operand.getResultType() != declared
          || !ValueEncoding.of(declared).isSimple()) {
        return false;
      }
    }
    if (op instanceof POCast) {
      boolean isText =
          Casters.isStocks(op) && shape(Operands.of(op).get(0)).type == DataType.BYTEARRAY;
      return op.getResultType() != DataType.BYTEARRAY
          && op.getResultType() != declared
          && (declared != DataType.BYTEARRAY || isText);
    }
    return op instanceof ComparisonOperator || declared == op.getResultType();
  }

  /**
   * Whether the engine can have an operator's value without the JVM encoding a tuple, a bag or a
   * map.
   */
  boolean isAtHand(PhysicalOperator op) throws Unsupported, IOException {
    return column(op) != null
        || ValueEncoding.of(shape(op).type).isSimple()
        || isConstant(op)
        || op instanceof POBinCond
        || hasKernel(op);
  }

  /** The same, asked of an item of a GENERATE before it is translated. */
  boolean isAtHand(PhysicalPlan expression) throws Unsupported, IOException {
    return isAtHand(checked(expression));
  }

  /**
   * Whether the engine computes an operator that gives, or takes apart, a tuple, a bag or a map.
   */
  private boolean hasKernel(PhysicalOperator op) throws Unsupported, IOException {
    List<PhysicalOperator> operands = Operands.of(op);
    for (PhysicalOperator operand : operands) {
      if (!isAtHand(operand)) {
        return false;
      }
    }
    if (op instanceof POCast) {
      Shape operand = shape(operands.get(0));
      return Casts.changesNothing((POCast) op, operand)
          || Casts.parses((POCast) op, operand)
          || Casts.parsesDateTime((POCast) op, operand);
    }
    return isField(op)
        || op instanceof POMapLookUp
        || (op instanceof POUserFunc
            && Functions.result((POUserFunc) op, shapes(operands)) != null);
  }

  /** Whether this is one field of a tuple. */
  private boolean isField(PhysicalOperator op) throws Unsupported, IOException {
    if (!(op instanceof POProject)
        || ((POProject) op).isProjectToEnd()
        || ((POProject) op).getColumns().size() != 1) {
      return false;
    }
    PhysicalOperator tuple = Operands.of(op).get(0);
    return tuple.getResultType() == DataType.TUPLE
        && (shape(tuple).type == DataType.TUPLE || shape(tuple).type == DataType.UNKNOWN);
  }

  /** What is certain of an operator's result. Finding out leaves the operator whole. */
  Shape shape(PhysicalOperator op) throws Unsupported, IOException {
    Shape shape = shapes.get(op);
    if (shape == null) {
      Column column = column(op);
      shape = column != null ? column.shape : findShape(op, Operands.of(op));
      shapes.put(op, shape);
    }
    return shape;
  }

  private List<Shape> shapes(List<PhysicalOperator> operands) throws Unsupported, IOException {
    List<Shape> all = new ArrayList<>();
    for (PhysicalOperator operand : operands) {
      all.add(shape(operand));
    }
    return all;
  }

  private Shape findShape(PhysicalOperator op, List<PhysicalOperator> operands)
      throws Unsupported, IOException {
    byte declared = op.getResultType();
    if (isNull(op)) {
      return ValueEncoding.of(declared).isSimple() ? Shape.of(declared) : Shape.NULL;
    } else if (op instanceof ConstantExpression) {
      return Shape.ofConstant(((ConstantExpression) op).getValue());
    } else if (Callbacks.isScalar(op)) {
      return hasTypedScalars && declared != DataType.BYTEARRAY ? Shape.of(declared) : Shape.ANY;
    } else if (op instanceof POUserFunc) {
      Shape own = Functions.result((POUserFunc) op, shapes(operands));
      return own != null ? own : Callbacks.declaredShape((POUserFunc) op);
    } else if (op instanceof POBinCond) {
      PhysicalOperator test = operands.get(0);
      Shape either = Shape.anyOf(shapes(operands.subList(1, 3)));
      boolean isDecided =
          test instanceof POIsNull
              || (test instanceof POUserFunc
                  && Callbacks.builtInName((POUserFunc) test).equals("IsEmpty"));
      return isDecided ? either : either.orNull();
    } else if (op instanceof POCast) {
      return Casts.result((POCast) op, shape(operands.get(0)));
    } else if (op instanceof POMapLookUp) {
      return shape(operands.get(0)).item().orNull();
    } else if (op instanceof POProject) {
      return isField(op) ? shape(operands.get(0)).field(((POProject) op).getColumn()) : Shape.ANY;
    }
    return Shape.of(declared);
  }
}
