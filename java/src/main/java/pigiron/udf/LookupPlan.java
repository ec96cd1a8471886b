package pigiron.udf;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.pig.ResourceSchema.ResourceFieldSchema;
import org.apache.pig.impl.logicalLayer.schema.Schema.FieldSchema;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.runtime.input.FirstHeader;
import pigiron.runtime.input.Load;
import pigiron.runtime.task.StageSpec;
import pigiron.translate.Casts;
import pigiron.values.Type;
import pigiron.values.ValueEncoding;

/** The plan of a join function: a join of the keys that it is given with its file. */
final class LookupPlan {
  final List<ValueEncoding> given;
  final StageSpec spec;

  LookupPlan(
      boolean isMerge, Definition defined, List<ValueEncoding> given, Load load, Configuration conf)
      throws IOException {
    this.given = given;
    PlanBuilder plan = new PlanBuilder();
    List<Expr> fields = new ArrayList<>();
    for (FieldSchema field : defined.schema.getFields()) {
      fields.add(
          plan.define(
              Casts.fromText(plan, plan.field(fields.size()), new ResourceFieldSchema(field))));
    }
    List<Expr> arguments = new ArrayList<>();
    List<Object> sought = new ArrayList<>();
    List<Object> key = new ArrayList<>();
    for (int part = 0; part < given.size(); part++) {
      Type common = defined.common(part, given.get(part)).type;
      arguments.add(plan.given(given.get(part).type));
      sought.add(Json.object("value", plan.id(arguments.get(part).castTo(common))));
      key.add(Json.object("value", plan.id(fields.get(defined.key.get(part)).castTo(common))));
    }
    Object calls =
        Json.object(
            "key",
            Json.object("parts", sought, "isTuple", key.size() > 1),
            "isPreserved",
            defined.isLeft);
    Object file =
        Json.object(
            "alias",
            defined.file,
            "key",
            Json.object("parts", key, "isTuple", key.size() > 1),
            "position",
            isMerge ? (Object) plan.id(Expr.of(Type.LONG, "position")) : null);
    String how = isMerge ? "merge" : "replicated";
    int join =
        plan.node(
            "join",
            Json.object(
                "alias",
                defined.file,
                "asked",
                how,
                "strategy",
                how,
                "sides",
                Arrays.asList(calls, file)),
            plan.fromPig(arguments),
            plan.scan(
                0,
                FirstHeader.describe(FirstHeader.of(load, conf), load.dialect, conf),
                fields.size(),
                true));
    Expr row =
        Expr.of(
            Type.DATUM, Json.object("tuple", Collections.nCopies(fields.size(), false)), fields);
    plan.toPig(join, Collections.singletonList(plan.carried(1, row)), false);
    spec = new StageSpec(plan.write());
    plan.callbacks.forEach(callback -> spec.callbacks.put(spec.callbacks.size(), callback));
    spec.loads.put(0, load);
  }
}
