package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.pig.ResourceSchema.ResourceFieldSchema;
import org.apache.pig.newplan.logical.relational.LOLoad;
import org.apache.pig.newplan.logical.relational.LogicalSchema;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Dialect;
import pigiron.plan.Expr;
import pigiron.plan.PlanBuilder;
import pigiron.runtime.input.FirstHeader;
import pigiron.runtime.input.Load;
import pigiron.values.Type;
import pigiron.values.ValueEncoding;

/** Turns a LOAD into a scan. */
final class Loads {
  private Loads() {}

  /** How the LOAD is read, if it is to be read natively. */
  static TextLoad describe(Script script, Inputs inputs, LOLoad op)
      throws Unsupported, IOException {
    TextLoad text = TextLoad.of(script, inputs, op);
    if (op.getFileSpec().getFileName().matches(".*\\.bz2?")
        && !script.conf.getBoolean("pig.bzip.use.hadoop.inputformat", true)) {
      throw new Unsupported("pig.bzip.use.hadoop.inputformat is false");
    } else if (op.getLimit() >= 0 && !script.isStrict && script.mayBeFetched()) {
      throw new Unsupported("LIMIT reads only its first rows, for which Pig needs no job");
    }
    return text;
  }

  /** {@code load} is the LOAD's number in the plan. */
  static Relation scan(Context context, LOLoad op, TextLoad text, int load)
      throws Unsupported, IOException {
    PlanBuilder plan = context.plan;
    String tag = text.tag;
    int tags = tag == null ? 0 : 1;
    Map<Integer, Expr> cut = new HashMap<>();
    IntFunction<Expr> fields =
        index ->
            cut.computeIfAbsent(
                index,
                i ->
                    tag != null && i == 0
                        ? plan.define(Expr.of(Type.BYTEARRAY, tag))
                        : text.isWholeLines() && i == 0
                            ? plan.define(Expr.of(Type.BYTEARRAY, "record"))
                            : plan.field(i - tags));

    LogicalSchema stored = op.getDeterminedSchema();
    LogicalSchema declared = stored != null ? stored : op.getScriptSchema();
    List<Column> columns = new ArrayList<>();
    if (declared == null) {
      Expr row =
          plan.define(
              text.isWholeLines()
                  ? Expr.of(Type.BYTEARRAY, "list", fields.apply(0))
                  : Expr.of(Type.BYTEARRAY, "fields"));
      if (tag != null) {
        row =
            Expr.of(
                Type.BYTEARRAY,
                "concatenate",
                Expr.of(Type.BYTEARRAY, "list", fields.apply(0)),
                row);
      }
      columns.add(new Column(plan.define(row), ValueEncoding.BYTEARRAYS));
    } else {
      boolean[] required = text.required;
      for (int i = 0; i < declared.size(); i++) {
        if (required == null || (i < required.length && required[i])) {
          Expr field = fields.apply(i);
          columns.add(
              stored == null
                  ? new Column(field, ValueEncoding.BYTEARRAY)
                  : Casts.ofText(plan, field, new ResourceFieldSchema(stored.getField(i)))
                      .defined(plan));
        }
      }
      if (columns.isEmpty() || columns.size() != op.getSchema().size()) {
        throw new Unsupported("none of its columns is used");
      }
    }

    Integer width = declared == null ? null : (Integer) (declared.size() - tags);
    Map<String, @Nullable Object> dialect =
        FirstHeader.describe(
            firstHeader(context.script, op, text.dialect, declared, tags),
            text.dialect,
            context.script.conf);
    dialect.put("piggybank", text.piggybank);
    int node = plan.scan(load, dialect, width, stored == null);
    Relation relation = new Relation(node, columns, Collections.emptyList());
    relation.fields =
        declared == null ? index -> new Column(fields.apply(index), Shape.BYTEARRAY) : null;
    return relation;
  }

  private static @Nullable FirstHeader firstHeader(
      Script script, LOLoad op, Dialect dialect, @Nullable LogicalSchema declared, int tags) {
    // What lies now where the script has yet to store says nothing of the files that it will load.
    if (!script.inputs(op).isEmpty()) {
      return null;
    }
    FirstHeader header =
        FirstHeader.of(new Load(op.getFileSpec().getFileName(), dialect), script.conf);
    if (header != null && declared != null) {
      List<@Nullable String> aliases = new ArrayList<>();
      declared.getFields().stream().skip(tags).forEach(field -> aliases.add(field.alias));
      header.warnIfOrderDiffers(aliases);
    }
    return header;
  }
}
