package pigiron.udf;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.pig.ResourceSchema.ResourceFieldSchema;
import org.apache.pig.data.DataType;
import org.apache.pig.impl.logicalLayer.schema.Schema.FieldSchema;
import pigiron.plan.Expr;
import pigiron.plan.JoinInput;
import pigiron.plan.Json;
import pigiron.plan.Node;
import pigiron.plan.PlanWriter;
import pigiron.plan.Type;
import pigiron.rows.Encoding;
import pigiron.rows.Form;
import pigiron.rows.Routine;
import pigiron.runtime.Load;
import pigiron.runtime.StageSpec;

/** The plan of a join function: a join of the keys that it is given with its file. */
final class LookupPlan {
  final List<Form> given;
  final Encoding[] encodings;
  final StageSpec spec;

  LookupPlan(
      Node.Strategy strategy, Definition defined, List<Form> given, Load load, Configuration conf)
      throws IOException {
    this.given = given;
    encodings = new Encoding[defined.schema.size()];
    List<Expr> fields = new ArrayList<>();
    for (FieldSchema field : defined.schema.getFields()) {
      Form form = Form.of(field.type);
      encodings[fields.size()] =
          form.isNative()
              ? new Encoding(form)
              : new Encoding(Routine.castPlan(DataType.BYTEARRAY, new ResourceFieldSchema(field)));
      fields.add(cast(Expr.of(Type.BYTEARRAY, Json.object("field", fields.size())), form));
    }
    List<Expr> arguments = new ArrayList<>();
    List<Expr> sought = new ArrayList<>();
    List<Expr> key = new ArrayList<>();
    for (int part = 0; part < given.size(); part++) {
      Form common = defined.common(part, given.get(part));
      arguments.add(Expr.of(given.get(part).type, "given"));
      sought.add(cast(arguments.get(part), common));
      key.add(cast(fields.get(defined.key.get(part)), common));
    }

    Node feed = new Node.Feed(this, false, arguments);
    JoinInput calls = new JoinInput(this, "the calls", feed, sought, Collections.emptyList());
    calls.isPreserved = defined.isLeft;
    Node scan = new Node.Scan(load, load.dialect.describe(conf), fields.size(), true);
    JoinInput file = new JoinInput(this, defined.file, scan, key, fields);
    file.position = strategy == Node.Strategy.MERGE ? Expr.of(Type.LONG, "position") : null;
    Node.Join join = new Node.Join(strategy, Arrays.asList(calls, file), 1);
    List<Expr> columns = new ArrayList<>();
    fields.forEach(field -> columns.add(field.joined(join, 1)));
    spec = new StageSpec(new PlanWriter().rows(join, columns), null);
    spec.loads.put(0, load);
  }

  private static Expr cast(Expr value, Form to) {
    return value.type == to.type ? value : Expr.of(to.type, "cast", value.reference());
  }
}
