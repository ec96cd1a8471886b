package pigiron.translate;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.apache.pig.Algebraic;
import org.apache.pig.EvalFunc;
import org.apache.pig.data.DataType;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.logical.expression.LogicalExpression;
import org.apache.pig.newplan.logical.expression.UserFuncExpression;
import org.apache.pig.newplan.logical.relational.LOCogroup;
import org.apache.pig.newplan.logical.relational.LOForEach;
import org.apache.pig.newplan.logical.relational.LOGenerate;
import org.apache.pig.newplan.logical.relational.LOLoad;
import org.apache.pig.newplan.logical.relational.LOStream;
import org.apache.pig.newplan.logical.relational.LOUnion;
import org.apache.pig.newplan.logical.relational.LogicalRelationalOperator;
import org.apache.pig.newplan.logical.relational.LogicalSchema;
import org.jspecify.annotations.Nullable;
import pigiron.values.ValueEncoding;

/** What can be relied on in rows that Pig produced. Pig never checks a row against its schema. */
final class RowGuarantees {
  private final Script script;

  RowGuarantees(Script script) {
    this.script = script;
  }

  /** Pig's replicated join passes on the rows that it streams without encoding them. */
  void checkWorthPacking(LogicalRelationalOperator op) throws FrontendException, Unsupported {
    if (!script.isStrict && holds(op.getSchema(), DataType.BAG)) {
      throw new Unsupported(
          "the bags of " + op.getAlias() + " would cost more to pack than the join saves");
    }
  }

  /** The encoding in which each column is packed. */
  List<ValueEncoding> encodings(LogicalRelationalOperator op) throws FrontendException {
    LogicalSchema schema = op.getSchema();
    if (schema == null || mayBeRagged(op, true)) {
      return new ArrayList<>(Collections.singletonList(ValueEncoding.ROW));
    }
    boolean hasTrueTypes = hasTrueTypes(op);
    boolean hasTrueBytes = !hasLooseBytes(op);
    for (Operator source : script.lineage(op)) {
      hasTrueBytes &=
          source instanceof LOLoad
              ? Storages.isOurs(source)
              : Script.calls(source).stream().allMatch(RowGuarantees::isTrusted);
    }
    List<ValueEncoding> encodings = new ArrayList<>();
    for (LogicalSchema.LogicalFieldSchema field : schema.getFields()) {
      boolean isTrue = field.type == DataType.BYTEARRAY ? hasTrueBytes : hasTrueTypes;
      encodings.add(isTrue ? ValueEncoding.of(field.type) : ValueEncoding.DATUM);
    }
    return encodings;
  }

  private static boolean holds(@Nullable LogicalSchema schema, byte type) {
    return schema != null
        && schema.getFields().stream()
            .anyMatch(field -> field.type == type || holds(field.schema, type));
  }

  /** Whether the scalars that an operator uses are sure to be of their declared types. */
  boolean hasTypedScalars(Operator op) throws FrontendException {
    for (Operator store : script.scalars(op)) {
      if (!hasTrueTypes(store) || mayBeRagged(store, false)) {
        return false;
      }
    }
    return true;
  }

  private boolean hasTrueTypes(Operator op) throws FrontendException {
    for (Operator source : script.lineage(op)) {
      if (!keepsTypes(source)) {
        return false;
      }
    }
    return true;
  }

  /** Pig's own aggregates, and TOKENIZE, give just what their schemas say. */
  private static boolean isTrusted(UserFuncExpression call) {
    EvalFunc<?> function = call.getEvalFunc();
    return Callbacks.isBuiltIn(function)
        && (function instanceof Algebraic || function instanceof org.apache.pig.builtin.TOKENIZE);
  }

  /** Whether a bytearray may be any object: after a union of unlike inputs, or from a map. */
  private boolean hasLooseBytes(Operator op) throws FrontendException {
    for (Operator source : script.lineage(op)) {
      LogicalSchema schema = ((LogicalRelationalOperator) source).getSchema();
      if (schema == null
          || source instanceof LOUnion
          || source instanceof LOStream
          || holds(schema, DataType.MAP)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the operator's typed fields are sure to be of their types, if its input's are. */
  private static boolean keepsTypes(Operator op) throws FrontendException {
    if (op instanceof LOLoad) {
      return Storages.isOurs(op) || ((LOLoad) op).getDeterminedSchema() == null;
    }
    for (UserFuncExpression call : Script.calls(op)) {
      boolean isSimple = ValueEncoding.of(call.getType()).isSimple();
      if (!isTrusted(call)
          && !(isSimple && Callbacks.returnsWhatItDeclares(call.getEvalFunc(), call.getType()))) {
        return false;
      }
    }
    return true;
  }

  /**
   * Whether rows may have more or fewer fields than the schema says, as a flattened STRSPLIT does.
   */
  private boolean mayBeRagged(Operator op, boolean distrustsUdfs) throws FrontendException {
    Predicate<Operator> keepsWidths =
        next -> !(next instanceof LOForEach || next instanceof LOLoad || next instanceof LOCogroup);
    for (Operator source :
        keepsWidths.test(op)
            ? Script.reachable(op, script::inputs, keepsWidths)
            : Collections.singleton(op)) {
      if (source instanceof LOForEach
          && flattensUnknownWidth((LOForEach) source, distrustsUdfs && !hasTrueTypes(source))) {
        return true;
      }
    }
    return false;
  }

  private static boolean flattensUnknownWidth(LOForEach op, boolean distrustsSchemas)
      throws FrontendException {
    LOGenerate generate = (LOGenerate) op.getInnerPlan().getSinks().get(0);
    for (int i = 0; i < generate.getOutputPlans().size(); i++) {
      LogicalSchema.LogicalFieldSchema output =
          ((LogicalExpression) generate.getOutputPlans().get(i).getSources().get(0))
              .getFieldSchema();
      boolean isKey = output != null && "group".equals(output.alias);
      // Pig 0.17 flattens a null tuple into a single null.
      if (generate.getFlattenFlags()[i]
          && !isKey
          && (output == null
              || output.schema == null
              || output.type == DataType.TUPLE
              || distrustsSchemas)) {
        return true;
      }
    }
    return false;
  }
}
