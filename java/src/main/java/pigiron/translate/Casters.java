package pigiron.translate;

import org.apache.pig.LoadCaster;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POCast;
import org.apache.pig.builtin.TextLoader;
import org.apache.pig.builtin.Utf8StorageConverter;
import org.apache.pig.data.DataType;
import org.jspecify.annotations.Nullable;
import pigiron.internals.Internals;

/**
 * Tells whose code a cast from bytearray runs. The engine knows what Pig's own casters do, and a
 * user's is called back for the values in use.
 */
final class Casters {
  private Casters() {}

  /** Whether this is a cast by PigStorage's converter, or by a method inherited from it. */
  static boolean isStocks(PhysicalOperator op) {
    LoadCaster caster = caster(op);
    return caster != null
        && (caster.getClass() == Utf8StorageConverter.class
            || converter(caster, op.getResultType()) == Utf8StorageConverter.class);
  }

  /** Whether this is TextLoader's cast to chararray. */
  static boolean decodesLine(PhysicalOperator op) {
    LoadCaster caster = caster(op);
    return caster != null
        && op.getResultType() == DataType.CHARARRAY
        && converter(caster, DataType.CHARARRAY) == TextLoader.class;
  }

  private static @Nullable LoadCaster caster(PhysicalOperator op) {
    return op instanceof POCast ? Internals.caster((POCast) op) : null;
  }

  /** The class that converts to a type; null for a type whose method may call the others. */
  private static @Nullable Class<?> converter(LoadCaster caster, byte type) {
    String method = method(type);
    try {
      return method == null
          ? null
          : caster.getClass().getMethod(method, byte[].class).getDeclaringClass();
    } catch (NoSuchMethodException e) {
      return null;
    }
  }

  private static @Nullable String method(byte type) {
    switch (type) {
      case DataType.BOOLEAN:
        return "bytesToBoolean";
      case DataType.INTEGER:
        return "bytesToInteger";
      case DataType.LONG:
        return "bytesToLong";
      case DataType.FLOAT:
        return "bytesToFloat";
      case DataType.DOUBLE:
        return "bytesToDouble";
      case DataType.CHARARRAY:
        return "bytesToCharArray";
      default:
        return null;
    }
  }
}
