package pigiron.planner;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.pig.Algebraic;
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
import pigiron.plan.Node;
import pigiron.rows.Encoding;
import pigiron.rows.Form;

/** Decides how rows that Pig produced are packed. Pig never checks a row against its schema. */
final class PigRows {
  /** An operator of Pig's, and the forms in which its rows are packed. */
  static final class Source {
    final LogicalRelationalOperator op;
    final List<Form> forms;

    Source(LogicalRelationalOperator op, List<Form> forms) {
      this.op = op;
      this.forms = forms;
    }
  }

  private final Script script;

  PigRows(Script script) {
    this.script = script;
  }

  /** Pig's replicated join passes on the rows that it streams without encoding them. */
  Relation of(LogicalRelationalOperator op, boolean isStreamedByPig)
      throws FrontendException, Unsupported {
    LogicalSchema schema = op.getSchema();
    if (schema != null && mayBeRagged(op)) {
      throw new Unsupported(
          "FLATTEN may give " + op.getAlias() + " rows of other widths than its schema's");
    } else if (isStreamedByPig
        && !script.isStrict
        && schema != null
        && schema.toString().contains(":bag")) {
      throw new Unsupported(
          "the bags of " + op.getAlias() + " would cost more to pack than the join saves");
    }
    List<Column> columns = new ArrayList<>();
    if (schema == null) {
      columns.add(Column.given(new Encoding(Form.OPAQUES)));
    } else {
      boolean hasTrueTypes = hasTrueTypes(op);
      boolean hasTrueBytes = true;
      for (Operator source : script.lineage(op)) {

        hasTrueBytes &=
            source instanceof LOLoad
                ? Storages.isOurs(source)
                : Script.calls(source).stream().allMatch(PigRows::isAggregate);
      }
      for (LogicalSchema.LogicalFieldSchema field : schema.getFields()) {
        boolean isTrue =
            field.type == DataType.BYTEARRAY ? hasTrueBytes && !hasLooseBytes(op) : hasTrueTypes;
        columns.add(Column.given(new Encoding(isTrue ? Form.of(field.type) : Form.OPAQUE)));
      }
    }
    Source source = new Source(op, columns.stream().map(Column::form).collect(Collectors.toList()));
    return new Relation(new Node.Feed(source, false, Column.exprs(columns)), columns, null);
  }

  /** Whether the scalars that an operator uses are sure to be of their declared types. */
  boolean hasTypedScalars(Operator op) throws FrontendException {
    for (Operator store : script.scalars(op)) {
      if (!hasTrueTypes(store) || mayBeRagged(store)) {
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

  private static boolean isAggregate(UserFuncExpression call) {
    return call.getEvalFunc() instanceof Algebraic && Routines.isBuiltIn(call.getEvalFunc());
  }

  /** Whether a bytearray may be any object: after a union of unlike inputs, or from a map. */
  private boolean hasLooseBytes(Operator op) throws FrontendException {
    for (Operator source : script.lineage(op)) {
      LogicalSchema schema = ((LogicalRelationalOperator) source).getSchema();
      if (schema == null
          || source instanceof LOUnion
          || source instanceof LOStream
          || schema.toString().contains(":map")) {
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
      boolean isSimple = Form.of(call.getType()).isNative();
      if (!isAggregate(call)
          && !(isSimple && Routines.returnsWhatItDeclares(call.getEvalFunc(), call.getType()))) {
        return false;
      }
    }
    return true;
  }

  /**
   * Whether rows may have more or fewer fields than the schema says, as a flattened STRSPLIT does.
   */
  private boolean mayBeRagged(Operator op) throws FrontendException {
    if (op instanceof LOForEach) {
      LOGenerate generate = (LOGenerate) ((LOForEach) op).getInnerPlan().getSinks().get(0);
      for (int i = 0; i < generate.getOutputPlans().size(); i++) {
        LogicalSchema.LogicalFieldSchema output =
            ((LogicalExpression) generate.getOutputPlans().get(i).getSources().get(0))
                .getFieldSchema();
        // Pig 0.17 flattens a null tuple into a single null.
        if (generate.getFlattenFlags()[i]
            && (output == null
                || output.schema == null
                || (output.type == DataType.TUPLE && !"group".equals(output.alias)))) {
          return true;
        }
      }
    } else if (!(op instanceof LOLoad || op instanceof LOCogroup)) {
      for (Operator input : script.inputs(op)) {
        if (mayBeRagged(input)) {
          return true;
        }
      }
    }
    return false;
  }
}
