package pigiron.planner;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.pig.ResourceSchema;
import org.apache.pig.data.DataType;
import org.apache.pig.newplan.logical.relational.LOLoad;
import org.apache.pig.newplan.logical.relational.LogicalSchema;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.plan.Node;
import pigiron.plan.Type;
import pigiron.rows.Encoding;
import pigiron.rows.Form;
import pigiron.rows.Routine;
import pigiron.runtime.Internals;
import pigiron.runtime.Load;
import pigiron.storage.DelimitedStorage;

/** Turns a LOAD into a scan. */
final class Loads {
  /** What a scan reads. */
  static final class Source {
    final LOLoad op;
    final Load load;

    Source(LOLoad op, Load load) {
      this.op = op;
      this.load = load;
    }

    static Source of(Node scan) {
      return (Source) ((Node.Scan) scan).load;
    }
  }

  private Loads() {}

  static Relation scan(LOLoad op, Script script) throws Unsupported, IOException {
    if (!Storages.isOurs(op)) {
      throw new Unsupported("its loader is " + op.getFileSpec().getFuncSpec().getClassName());
    }
    String location = op.getFileSpec().getFileName();
    if (location.matches(".*\\.bz2?")
        && !script.conf.getBoolean("pig.bzip.use.hadoop.inputformat", true)) {
      throw new Unsupported("pig.bzip.use.hadoop.inputformat is false");
    }
    DelimitedStorage storage = Storages.instantiate(op.getFileSpec().getFuncSpec());
    String tag = storage.tag();
    int tags = tag == null ? 0 : 1;
    Map<Integer, Expr> cut = new HashMap<>();
    Function<Integer, Expr> fields =
        index ->
            cut.computeIfAbsent(
                index,
                i ->
                    Expr.of(
                        Type.BYTEARRAY,
                        tag != null && i == 0 ? tag : Json.object("field", i - tags)));

    LogicalSchema stored = op.getDeterminedSchema();
    LogicalSchema declared = stored != null ? stored : op.getScriptSchema();
    List<Column> columns = new ArrayList<>();
    if (declared == null) {
      Expr row = Expr.of(Type.BYTEARRAY, "fields");
      if (tag != null) {
        row =
            Expr.of(
                Type.BYTEARRAY,
                "concatenate",
                Expr.of(Type.BYTEARRAY, "list", fields.apply(0).reference()),
                row);
      }
      columns.add(new Column(row, Form.BYTEARRAYS));
    } else {
      boolean[] required =
          Internals.requiredColumns((org.apache.pig.builtin.PigStorage) op.getLoadFunc());
      for (int i = 0; i < declared.size(); i++) {
        if (required == null || (i < required.length && required[i])) {
          Expr field = fields.apply(i);
          columns.add(
              stored == null
                  ? new Column(field, Form.BYTEARRAY)
                  : typed(field, stored.getField(i)));
        }
      }
      if (columns.isEmpty() || columns.size() != op.getSchema().size()) {
        throw new Unsupported("none of its columns is used");
      }
    }
    Source source = new Source(op, new Load(location, storage.dialect));
    Integer width = declared == null ? null : (Integer) (declared.size() - tags);
    Node scan = new Node.Scan(source, storage.dialect.describe(script.conf), width, stored == null);
    Relation relation = new Relation(scan, columns, Expr.of(Type.LONG, "position"));
    relation.fields = declared == null ? fields : null;
    return relation;
  }

  /** Under a stored schema it is the loader that converts. */
  private static Column typed(Expr field, LogicalSchema.LogicalFieldSchema schema)
      throws IOException {
    Form form = Form.of(schema.type);
    if (!form.isNative()) {
      return new Column(
          field,
          new Encoding(
              Routine.castPlan(
                  DataType.BYTEARRAY, new ResourceSchema.ResourceFieldSchema(schema))));
    }
    return new Column(
        form == Form.BYTEARRAY ? field : Expr.of(form.type, "cast", field.reference()), form);
  }
}
