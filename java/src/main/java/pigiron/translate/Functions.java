package pigiron.translate;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.pig.ResourceSchema.ResourceFieldSchema;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.ConstantExpression;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POUserFunc;
import org.apache.pig.data.DataType;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Expr;
import pigiron.values.BatchFunction;
import pigiron.values.Type;

/** What is certain of the datetimes, tuples, bags and maps that the engine's own kernels give. */
final class Functions {
  private Functions() {}

  /** The shape of a call's result, if it is one of those; else null. */
  static @Nullable Shape result(POUserFunc call, List<Shape> args) throws FrontendException {
    if (call.getFunc() instanceof BatchFunction) {
      return Shape.ofText(new ResourceFieldSchema(call.getFunc().outputSchema(null).getField(0)))
          .neverNull();
    } else if (args.isEmpty() || call.getFuncSpec().getCtorArgs() != null) {
      return null;
    }
    switch (Callbacks.builtInName(call)) {
      case "ToDate":
      case "ToDateISO":
      case "ToDate2ARGS":
      case "ToDate3ARGS":
      case "AddDuration":
      case "SubtractDuration":
        return Shape.of(DataType.DATETIME);
      case "TOKENIZE":
      case "STRSPLITTOBAG":
      case "KEYSET":
        return Shape.singles(Shape.CHARARRAY);
      case "STRSPLIT":
        return Shape.holding(DataType.TUPLE, Shape.CHARARRAY).orNull();
      case "REGEX_EXTRACT_ALL":
        return groups(Operands.of(call).get(args.size() - 1)).orNull();
      case "TOTUPLE":
        return Shape.tuple(args);
      case "TOBAG":
        return Shape.holding(DataType.BAG, Shape.anyOf(each(args, Functions::asTuple)));
      case "TOMAP":
        List<Shape> values =
            IntStream.range(0, args.size() / 2)
                .mapToObj(i -> args.get(2 * i + 1))
                .collect(Collectors.toList());
        return Shape.holding(DataType.MAP, values.isEmpty() ? Shape.ANY : Shape.anyOf(values))
            .orNull();
      case "VALUELIST":
      case "VALUESET":
        return Shape.singles(args.get(0).item().orNull());
      case "BagToTuple":
        return Shape.holding(DataType.TUPLE, args.get(0).item().item()).orNull();
      case "DIFF":
      case "SUBTRACT":
        Shape both = Shape.anyOf(args);
        return Shape.holding(DataType.BAG, both.type == DataType.BAG ? both.item() : Shape.ANY);
      case "CubeDimensions":
      case "RollupDimensions":
        // A null dimension becomes the word "unknown", whatever its type.
        return Shape.holding(DataType.BAG, Shape.tuple(each(args, Shape.CHARARRAY::or)));
      default:
        return null;
    }
  }

  private static List<Shape> each(List<Shape> shapes, UnaryOperator<Shape> change) {
    return shapes.stream().map(change).collect(Collectors.toList());
  }

  /** TOBAG wraps whatever is not a tuple, a null included. */
  private static Shape asTuple(Shape value) {
    if (value.type == DataType.TUPLE) {
      return value.mayBeNull ? value.neverNull().or(asTuple(Shape.NULL)) : value;
    }
    return value.type == DataType.UNKNOWN
        ? Shape.holding(DataType.TUPLE, Shape.ANY)
        : Shape.tuple(Collections.singletonList(value));
  }

  private static Shape groups(PhysicalOperator pattern) {
    try {
      if (pattern instanceof ConstantExpression) {
        int groups =
            Pattern.compile(String.valueOf(((ConstantExpression) pattern).getValue()))
                .matcher("")
                .groupCount();
        return Shape.tuple(Collections.nCopies(groups, Shape.CHARARRAY));
      }
    } catch (PatternSyntaxException e) {
      Report.LOG.debug("pigiron: Pig reports this pattern when it has a row for it", e);
    }
    return Shape.holding(DataType.TUPLE, Shape.CHARARRAY);
  }

  /** The schema as {@code rust/nested/src/notation.rs} reads it. */
  static Expr signature(ResourceFieldSchema schema) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    writeSignature(schema, out);
    return Expr.text(Type.BYTEARRAY, out.toByteArray());
  }

  private static void writeSignature(ResourceFieldSchema schema, ByteArrayOutputStream out) {
    out.write(schema.getType());
    if (DataType.isComplex(schema.getType())) {
      Arrays.stream(Shape.inner(schema)).forEach(inner -> writeSignature(inner, out));
      out.write(0);
    }
  }
}
