package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POFilter;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POForEach;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.logical.relational.LOCogroup;
import org.apache.pig.newplan.logical.relational.LOCross;
import org.apache.pig.newplan.logical.relational.LODistinct;
import org.apache.pig.newplan.logical.relational.LOFilter;
import org.apache.pig.newplan.logical.relational.LOForEach;
import org.apache.pig.newplan.logical.relational.LOJoin;
import org.apache.pig.newplan.logical.relational.LOLimit;
import org.apache.pig.newplan.logical.relational.LOLoad;
import org.apache.pig.newplan.logical.relational.LORank;
import org.apache.pig.newplan.logical.relational.LOSort;
import org.apache.pig.newplan.logical.relational.LOSplit;
import org.apache.pig.newplan.logical.relational.LOSplitOutput;
import org.apache.pig.newplan.logical.relational.LOStore;
import org.apache.pig.newplan.logical.relational.LOUnion;
import org.apache.pig.newplan.logical.relational.LogicalRelationalOperator;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.runtime.exchange.OutputDecoder;
import pigiron.storage.DelimitedStorage;
import pigiron.values.ValueEncoding;

/**
 * Translates a logical plan, one operator after another. An operator that has no native form is
 * left to Pig, and gets its native inputs as tuples. A shuffling operator can take Pig's tuples
 * back in.
 */
public final class Translator {
  private final Script script;
  private final Inputs inputs;
  private final Context context;
  private final Translation translation;
  private final IdentityHashMap<Operator, Relation> relations = new IdentityHashMap<>();

  /** The GROUPs whose bags turned out to be needed whole, and why. */
  private final IdentityHashMap<Operator, String> refusedGroups;

  private Translator(Script script, Inputs inputs, IdentityHashMap<Operator, String> refusedGroups)
      throws FrontendException {
    this.script = script;
    this.inputs = inputs;
    this.refusedGroups = refusedGroups;
    context = new Context(script);
    translation = new Translation(context);
  }

  /**
   * Whether a GROUP runs natively depends on what follows it, so this starts again if one cannot.
   */
  public static Translation translate(Script script, Inputs inputs)
      throws IOException, Unsupported {
    script.checkRewritable();
    IdentityHashMap<Operator, String> refusedGroups = new IdentityHashMap<>();
    while (true) {
      int refused = refusedGroups.size();
      Translator translator = new Translator(script, inputs, refusedGroups);
      for (int number = 0; number < script.operators.size(); number++) {
        translator.context.plan.setOrigin(number);
        translator.add(script.operators.get(number));
      }
      if (refusedGroups.size() == refused) {
        return translator.translation;
      }
    }
  }

  private void add(LogicalRelationalOperator op) throws IOException, Unsupported {
    try {
      if (op instanceof LOStore) {
        store((LOStore) op);
      } else if (script.outputs(op).isEmpty()) {
        throw new Unsupported("nothing uses its rows");
      } else {
        relations.put(op, build(op));
      }
    } catch (Unsupported e) {
      leaveToPig(op, e.reason());
    }
  }

  private void leaveToPig(Operator op, String reason) throws Unsupported {
    if (op instanceof LOJoin && Script.isMerge((LOJoin) op)) {
      throw new Unsupported(
          "the merge join "
              + ((LOJoin) op).getAlias()
              + " needs Pig's own loading, because "
              + reason);
    }
    translation.reasons.put(op, reason);
    for (Operator input : script.inputs(op)) {
      Relation relation = relations.get(input);
      if (relation != null && relation.grouping != null) {
        refusedGroups.putIfAbsent(
            relation.grouping.op,
            op instanceof LOForEach || op instanceof LOFilter
                ? reason
                : Relation.Grouping.BAG_IS_NEEDED);
      } else if (relation != null) {
        boolean isLimited =
            op instanceof LOLimit
                || (!Script.mayShuffle(op)
                    && script.flowsInto(op, next -> next instanceof LOLimit));
        context.plan.toPig(relation.node, Column.exprs(relation.columns), isLimited);
        translation.outputs.add(
            new Translation.Output(
                op,
                input,
                new OutputDecoder(OutputDecoder.Kind.ROWS, Column.codecs(relation.columns))));
      }
    }
  }

  private void store(LOStore op) throws IOException, Unsupported {
    if (!Storages.isOurs(op)) {
      throw new Unsupported("its storer is " + op.getOutputSpec().getFuncSpec().getClassName());
    }
    DelimitedStorage storage = Storages.instantiate(op.getOutputSpec().getFuncSpec());
    Relation relation = relations.get(script.input(op));
    if (relation != null) {
      List<Expr> values =
          relation.whole().columns.stream()
              .map(column -> column.storable(context.plan))
              .collect(Collectors.toList());
      context.plan.toText(relation.node, values, !relation.hasSchema(), storage.dialect);
      translation.outputs.add(
          new Translation.Output(
              op,
              script.input(op),
              new OutputDecoder(OutputDecoder.Kind.TEXT, Collections.emptyList())));
    } else if (storage.isStock() && !script.isStrict) {
      throw new Unsupported("its rows come from Pig, which stores them as fast");
    }
  }

  private Relation build(LogicalRelationalOperator op) throws Unsupported, IOException {
    if (op instanceof LOLoad) {
      return load((LOLoad) op);
    } else if (op instanceof LOFilter || op instanceof LOSplitOutput) {
      return Steps.filter(
          context.expressions(op, nativeInput(op)), (POFilter) context.scratch.of(op));
    } else if (op instanceof LOForEach) {
      return foreach(op, nativeInput(op));
    } else if (op instanceof LOSplit) {
      Relation input = nativeInput(op);
      return input.then(
          context.plan.node("split", Column.boundary(context.plan, input.columns), input.node));
    } else if (op instanceof LOUnion) {
      return union(op);
    } else if (op instanceof LOJoin) {
      return join((LOJoin) op);
    } else if (op instanceof LOCogroup) {
      return group((LOCogroup) op);
    } else if (op instanceof LODistinct) {
      return Groups.distinct(context, (LODistinct) op, wholeRows(script.input(op)));
    } else if (op instanceof LOSort) {
      return Sorts.order(context, (LOSort) op, wholeRows(script.input(op)));
    } else if (op instanceof LORank) {
      return Sorts.rank(context, (LORank) op, wholeRows(script.input(op)));
    } else if (op instanceof LOLimit) {
      // Packing Pig's rows would have Pig compute more of them than LIMIT needs.
      return Sorts.limit(context, (LOLimit) op, nativeInput(op));
    }
    throw new Unsupported("it has no native form");
  }

  private Relation load(LOLoad op) throws Unsupported, IOException {
    TextLoad text = Loads.describe(script, inputs, op);
    Relation relation = Loads.scan(context, op, text, translation.loads.size());
    translation.loads.add(op);
    translation.dialects.add(text.dialect);
    return relation;
  }

  private Relation foreach(Operator op, Relation input) throws Unsupported, IOException {
    Expressions expressions = context.expressions(op, input);
    POForEach foreach = (POForEach) context.scratch.of(op);
    Relation.Grouping grouping = input.grouping;
    if (grouping != null && NestedBag.passesRowsOn(foreach)) {
      checkWidths(script.input(grouping.op));
    }
    if (grouping != null
        && grouping.op.equals(script.input(op))
        && GroupRows.flattenedItem(foreach) >= 0) {
      return GroupRows.translate(context, grouping, expressions, foreach);
    }
    boolean feedsShuffle =
        script.flowsInto(
            op,
            next ->
                Script.mayShuffle(next)
                    && !refusedGroups.containsKey(next)
                    && (next instanceof LOJoin || script.inputs(next).size() == 1));
    return Steps.foreach(expressions, foreach, grouping != null || feedsShuffle);
  }

  private Relation union(Operator op) throws Unsupported {
    List<Relation> branches = new ArrayList<>();
    for (Operator input : script.inputs(op)) {
      branches.add(relation(input).whole());
      if (!Column.codecs(relation(input).columns).equals(Column.codecs(branches.get(0).columns))) {
        throw new Unsupported("its inputs differ in their columns or types");
      }
    }
    PlanBuilder plan = context.plan;
    List<Column> columns = new ArrayList<>();
    for (Column first : branches.get(0).columns) {
      int index = columns.size();
      List<Integer> values =
          branches.stream()
              .map(branch -> plan.id(branch.columns.get(index).expr))
              .collect(Collectors.toList());
      columns.add(first.with(plan.define(Expr.of(first.expr.type, Json.object("merged", values)))));
    }
    return new Relation(
        plan.node(
            "union",
            Json.object(),
            branches.stream().map(branch -> branch.node).toArray(Integer[]::new)),
        columns,
        branches);
  }

  private Relation join(LOJoin op) throws Unsupported, IOException {
    Joins.checkAllowed(script, op);
    List<Relation> sides = new ArrayList<>();
    for (Operator input : script.inputs(op)) {
      if (!relations.containsKey(input)) {
        new RowGuarantees(script)
            .checkJoinable(
                (LogicalRelationalOperator) input,
                op.getJoinType() == LOJoin.JOINTYPE.REPLICATED && sides.isEmpty());
      }
      sides.add(anyRows(input, true));
    }
    return Joins.translate(context, op, sides);
  }

  private Relation group(LOCogroup op) throws Unsupported, IOException {
    String refusal = script.inputs(op).size() > 1 ? "it has several inputs" : refusedGroups.get(op);
    if (refusal != null) {
      throw new Unsupported(refusal);
    }
    return Groups.group(context, op, anyRows(script.input(op), false));
  }

  private Relation nativeInput(Operator op) throws Unsupported {
    return relation(script.input(op));
  }

  private Relation relation(Operator op) throws Unsupported {
    Relation relation = relations.get(op);
    if (relation == null) {
      throw new Unsupported("its rows come from Pig");
    }
    return relation;
  }

  /** An input for an operator that passes its rows on with all their fields. */
  private Relation wholeRows(Operator op) throws Unsupported, IOException {
    checkWidths(op);
    return anyRows(op, true);
  }

  private void checkWidths(Operator op) throws Unsupported, FrontendException {
    if (!relations.containsKey(op)) {
      new RowGuarantees(script).checkMovable((LogicalRelationalOperator) op);
    }
  }

  /** An operator's native rows or, if Pig runs it, its tuples packed. */
  private Relation anyRows(Operator op, boolean checksWidth) throws Unsupported, IOException {
    if (relations.containsKey(op)) {
      return relation(op).whole();
    }
    PlanBuilder plan = context.plan;
    List<ValueEncoding> encodings =
        new RowGuarantees(script).encodings((LogicalRelationalOperator) op);
    List<Column> columns =
        encodings.stream()
            .map(encoding -> new Column(plan.given(encoding.type), encoding))
            .collect(Collectors.toList());
    translation.packings.put(op, new Translation.Packing(encodings, checksWidth));
    boolean mayFollowShuffle =
        script.lineage(op).stream()
            .anyMatch(
                source ->
                    Script.mayShuffle(source)
                        || source instanceof LOLimit
                        || source instanceof LOCross);
    int consumer = plan.setOrigin(script.operators.indexOf(op));
    int node =
        plan.node(
            "fromPig",
            Json.object(
                "values",
                plan.ids(Column.exprs(columns)),
                "size",
                inputs.size(op),
                "mayFollowShuffle",
                mayFollowShuffle));
    plan.setOrigin(consumer);
    return new Relation(node, columns, Collections.emptyList());
  }
}
