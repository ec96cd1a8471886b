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

  private Translator(Script script, Inputs inputs) throws FrontendException {
    this.script = script;
    this.inputs = inputs;
    context = new Context(script);
    translation = new Translation(context);
  }

  public static Translation translate(Script script, Inputs inputs)
      throws IOException, Unsupported {
    script.checkRewritable();
    Translator translator = new Translator(script, inputs);
    for (int number = 0; number < script.operators.size(); number++) {
      translator.context.plan.setOrigin(number);
      translator.add(script.operators.get(number));
    }
    return translator.translation;
  }

  private void add(LogicalRelationalOperator op) throws IOException, Unsupported {
    try {
      if (op instanceof LOStore) {
        store((LOStore) op);
      } else if (script.outputs(op).isEmpty()) {
        throw new Unsupported("no STORE or DUMP uses it");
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
      if (relation != null) {
        boolean isLimited =
            op instanceof LOLimit
                || (!Script.mayShuffle(op)
                    && script.flowsInto(op, next -> next instanceof LOLimit));
        context.plan.toPig(relation.node, Column.exprs(relation.columns), isLimited);
        translation.outputs.add(
            new Translation.Output(
                op,
                input,
                new OutputDecoder(OutputDecoder.Kind.ROWS, Column.encodings(relation.columns))));
      }
    }
  }

  private void store(LOStore op) throws IOException, Unsupported {
    if (PiggybankStores.isKnown(op)) {
      PiggybankStores.StandIn standIn = PiggybankStores.store(context.plan, op, nativeInput(op));
      translation.storers.put(op, standIn.storer);
      translation.outputs.add(new Translation.Output(op, script.input(op), standIn.decoder));
      return;
    } else if (!Storages.isOurs(op)) {
      throw new Unsupported("its storer is " + op.getOutputSpec().getFuncSpec().getClassName());
    }
    DelimitedStorage storage = Storages.instantiate(op.getOutputSpec().getFuncSpec());
    translation.storers.put(op, Storages.ours(op.getOutputSpec().getFuncSpec()));
    Relation relation = relations.get(script.input(op));
    if (relation != null) {
      context.plan.toText(
          relation.node, Column.exprs(relation.columns), !relation.hasSchema(), storage.dialect);
      translation.outputs.add(
          new Translation.Output(
              op,
              script.input(op),
              new OutputDecoder(OutputDecoder.Kind.TEXT, Collections.emptyList())));
    } else if (storage.isStock() && !script.isStrict) {
      throw followsPig(script.input(op));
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
      List<Relation> branches = new ArrayList<>();
      for (Operator input : script.inputs(op)) {
        branches.add(relation(input));
      }
      return Unions.translate(context.plan, (LOUnion) op, branches);
    } else if (op instanceof LOJoin) {
      return join((LOJoin) op);
    } else if (op instanceof LOCross) {
      return Joins.cross(context, (LOCross) op, anyInputs(op), inputs);
    } else if (op instanceof LOCogroup) {
      return Groups.group(context, (LOCogroup) op, anyInputs(op));
    } else if (op instanceof LODistinct) {
      return Groups.distinct(context, (LODistinct) op, anyInputs(op).get(0));
    } else if (op instanceof LOSort) {
      return Sorts.order(context, (LOSort) op, anyInputs(op).get(0));
    } else if (op instanceof LORank) {
      return Sorts.rank(context, (LORank) op, anyInputs(op).get(0));
    } else if (op instanceof LOLimit) {
      // Packing Pig's rows would have Pig compute more of them than LIMIT needs.
      return Sorts.limit(context, (LOLimit) op, nativeInput(op));
    }
    throw new Unsupported("Pigiron does not implement it");
  }

  private Relation load(LOLoad op) throws Unsupported, IOException {
    TextLoad text = Loads.describe(script, inputs, op);
    Relation relation = Loads.scan(context, op, text, translation.loads.size());
    translation.loads.add(op);
    translation.dialects.add(text.dialect);
    return relation;
  }

  private Relation foreach(Operator op, Relation input) throws Unsupported, IOException {
    Grouping grouping = input.grouping;
    Expressions expressions = context.expressions(op, input);
    if (grouping != null) {
      boolean isNext = grouping.op.equals(script.input(op));
      Relation rows =
          grouping.inputs.size() > 1
              ? CogroupJoin.translate(context, grouping, op)
              : isNext ? GroupRows.translate(context, grouping, op, input) : null;
      if (rows != null) {
        return rows;
      } else if (isNext) {
        StockShuffle.Reducer reducer = context.reducer(grouping.op);
        expressions.accumulates = reducer.accumulates;
        expressions.hasSortedBags = reducer.usesSecondarySort;
      }
    }
    boolean mayEncode = grouping != null || script.flowsInto(op, Script::mayShuffle);
    return Steps.foreach(expressions, (POForEach) context.scratch.of(op), mayEncode);
  }

  private Relation join(LOJoin op) throws Unsupported, IOException {
    Joins.checkAllowed(script, op);
    if (op.getJoinType() == LOJoin.JOINTYPE.REPLICATED
        && !relations.containsKey(script.input(op))) {
      new RowGuarantees(script).checkWorthPacking((LogicalRelationalOperator) script.input(op));
    }
    return Joins.translate(context, op, anyInputs(op));
  }

  private Relation nativeInput(Operator op) throws Unsupported {
    return relation(script.input(op));
  }

  private Relation relation(Operator op) throws Unsupported {
    Relation relation = relations.get(op);
    if (relation == null) {
      throw followsPig(op);
    }
    return relation;
  }

  private Unsupported followsPig(Operator input) {
    return new Unsupported(
        "it follows "
            + Report.name(script, (LogicalRelationalOperator) input)
            + ", which Pig runs, and would gain nothing by itself");
  }

  /** The native rows of each input or, where Pig runs it, its tuples packed. */
  private List<Relation> anyInputs(Operator op) throws Unsupported, IOException {
    List<Relation> all = new ArrayList<>();
    for (Operator input : script.inputs(op)) {
      all.add(
          relations.containsKey(input) ? relation(input) : packed(input, op instanceof LOCogroup));
    }
    return all;
  }

  private Relation packed(Operator op, boolean isGrouped) throws Unsupported, IOException {
    PlanBuilder plan = context.plan;
    List<ValueEncoding> encodings =
        new RowGuarantees(script).encodings((LogicalRelationalOperator) op);
    List<Column> columns =
        encodings.stream()
            .map(encoding -> new Column(plan.given(encoding.type), encoding))
            .collect(Collectors.toList());
    translation.packings.put(op, new Translation.Packing(encodings, isGrouped));
    boolean mayFollowShuffle =
        script.lineage(op).stream()
            .anyMatch(source -> Script.mayShuffle(source) || source instanceof LOLimit);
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
