package pigiron.translate;

import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.BinaryComparisonOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POCast;
import org.apache.pig.builtin.ToDateISO;
import org.apache.pig.builtin.ToString;
import org.apache.pig.data.DataType;

/** The kernels for Pig's operators on datetimes. */
final class Dates {
  private Dates() {}

  static boolean isComparison(PhysicalOperator op) {
    return op instanceof BinaryComparisonOperator && ((BinaryComparisonOperator) op).getOperandType() == DataType.DATETIME;
  }

  /** The kernel for a cast from or to a datetime, most often a function's; empty if it has none. */
  static String kernel(POCast cast, Shape operand) {
    byte from = Operands.of(cast).get(0).getResultType();
    byte to = cast.getResultType();
    if (from == DataType.DATETIME) {
      return to == DataType.CHARARRAY ? ToString.class.getName() : "";
    } else if (to != DataType.DATETIME) {
      return "";
    } else if (from == DataType.BYTEARRAY) {
      return Casts.readsText(cast) && operand.type == DataType.BYTEARRAY ? ":parseDateTime" : "";
    }
    return from == DataType.CHARARRAY ? ToDateISO.class.getName() : "";
  }
}
