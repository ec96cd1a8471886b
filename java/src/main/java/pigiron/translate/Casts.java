package pigiron.translate;

import java.io.IOException;
import java.util.Arrays;
import org.apache.pig.ResourceSchema.ResourceFieldSchema;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POCast;
import org.apache.pig.data.DataType;
import pigiron.internals.Internals;
import pigiron.plan.Expr;
import pigiron.plan.PlanBuilder;
import pigiron.values.Callback;
import pigiron.values.ValueEncoding;

/** The casts that are not between two simple types. */
public final class Casts {
  private Casts() {}

  /**
   * Whether a cast gives its operand as it is. Pig does not check a value that has its declared
   * type.
   */
  static boolean changesNothing(POCast cast, Shape operand) {
    return cast.getResultType() == Operands.of(cast).get(0).getResultType()
        && (DataType.isComplex(cast.getResultType())
            ? operand.conformsTo(Internals.schema(cast))
            : cast.getResultType() != DataType.BYTEARRAY || operand.type == DataType.BYTEARRAY);
  }

  /** Whether it reads a tuple, a bag or a map from text. */
  static boolean parses(POCast cast, Shape operand) {
    return Casters.isStocks(cast)
        && operand.type == DataType.BYTEARRAY
        && DataType.isComplex(cast.getResultType());
  }

  static boolean parsesDateTime(POCast cast, Shape operand) {
    return Casters.isStocks(cast)
        && operand.type == DataType.BYTEARRAY
        && cast.getResultType() == DataType.DATETIME;
  }

  static Shape result(POCast cast, Shape operand) {
    if (changesNothing(cast, operand)) {
      return operand;
    } else if (parses(cast, operand)) {
      return Shape.ofText(Internals.schema(cast));
    }
    // Once a cast to a tuple, a bag or a map has met one, it lets everything through.
    boolean isCertain =
        cast.getResultType() != DataType.BYTEARRAY && !DataType.isComplex(cast.getResultType());
    return isCertain ? Shape.of(cast.getResultType()) : Shape.ANY;
  }

  static Column translate(Expressions expressions, POCast cast) throws Unsupported, IOException {
    PhysicalOperator operand = Operands.of(cast).get(0);
    Shape from = expressions.shape(operand);
    Shape shape = result(cast, from);
    ValueEncoding to = ValueEncoding.of(shape.type);
    if (changesNothing(cast, from)) {
      return expressions.translate(operand);
    }
    Callbacks callbacks = new Callbacks(expressions, cast);
    if (parses(cast, from)) {
      return new Column(
          callbacks.call(":parse", to, Functions.signature(Internals.schema(cast))), shape);
    } else if (from.type == DataType.BYTEARRAY && Casters.decodesLine(cast)) {
      return new Column(callbacks.call(":decodeLine", to), shape);
    } else if (parsesDateTime(cast, from)) {
      return new Column(callbacks.call(":parseDateTime", to), shape);
    } else if (operand.getResultType() == DataType.BYTEARRAY && to.isSimple()) {
      String kernel = Casters.isStocks(cast) ? ":castAsText" : ":castByClass";
      return new Column(callbacks.boxed().call(kernel, to, Expr.constant(to.type, "null")), shape);
    }
    return new Column(callbacks.call("", to), shape);
  }

  /** A field of text as a value of its type, where it is the loader that converts. */
  public static Expr fromText(PlanBuilder plan, Expr field, ResourceFieldSchema schema)
      throws IOException {
    return ofText(plan, field, schema).expr;
  }

  static Column ofText(PlanBuilder plan, Expr field, ResourceFieldSchema schema)
      throws IOException {
    Shape shape = Shape.ofText(schema);
    ValueEncoding to = ValueEncoding.of(shape.type);
    if (to.isSimple()) {
      return new Column(field.castTo(to.type), shape);
    }
    Callback cast = Callback.cast(ValueEncoding.BYTEARRAY, schema);
    String kernel = shape.type == DataType.DATETIME ? ":parseDateTime" : ":parse";
    return new Column(
        plan.call(kernel, cast, Arrays.asList(field, Functions.signature(schema))), shape);
  }
}
