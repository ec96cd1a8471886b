package pigiron.planner;

import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.pig.FuncSpec;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POFilter;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POForEach;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POLocalRearrange;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POSplit;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POStore;
import org.apache.pig.impl.io.FileSpec;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.PlanWalker;
import org.apache.pig.newplan.ReverseDependencyOrderWalkerWOSeenChk;
import org.apache.pig.newplan.logical.expression.ExpToPhyTranslationVisitor;
import org.apache.pig.newplan.logical.expression.LogicalExpressionPlan;
import org.apache.pig.newplan.logical.relational.LOCogroup;
import org.apache.pig.newplan.logical.relational.LOFilter;
import org.apache.pig.newplan.logical.relational.LOForEach;
import org.apache.pig.newplan.logical.relational.LOJoin;
import org.apache.pig.newplan.logical.relational.LOLoad;
import org.apache.pig.newplan.logical.relational.LOSort;
import org.apache.pig.newplan.logical.relational.LOSplit;
import org.apache.pig.newplan.logical.relational.LOSplitOutput;
import org.apache.pig.newplan.logical.relational.LOStore;
import org.apache.pig.newplan.logical.relational.LOUnion;
import org.apache.pig.newplan.logical.relational.LogToPhyTranslationVisitor;
import org.apache.pig.newplan.logical.relational.LogicalRelationalOperator;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Node;
import pigiron.rows.Encoding;
import pigiron.storage.DelimitedStorage;

/**
 * Translates a logical plan from its sinks up. An operator that can run natively only extends a
 * {@link Relation}; physical operators are made when a STORE or one of Pig's own operators needs
 * its rows.
 */
final class Translator extends LogToPhyTranslationVisitor {
  private final Script script;
  private final Report report;
  private final Joins joins;
  private final Wiring wiring;
  private final IdentityHashMap<Operator, Optional<Relation>> relations = new IdentityHashMap<>();

  Translator(Script script, Report report) throws FrontendException {
    super(script.plan);
    setPigContext(script.pig);
    this.script = script;
    this.report = report;
    this.joins = new Joins(script, this);
    this.wiring = new Wiring(script, this, currentPlan);
  }

  PhysicalPlan translate() throws IOException, Unsupported {
    for (Operator op : script.operators) {
      if (op instanceof LOStore || script.outputs(op).isEmpty()) {
        physical(op);
      }
    }
    wiring.finish();
    return currentPlan;
  }

  /**
   * The physical operator that gives an operator's rows as Pig's tuples; for a native SPLIT, as
   * blocks.
   */
  PhysicalOperator physical(Operator op) throws IOException, Unsupported {
    if (!logToPhyMap.containsKey(op)) {
      Relation relation = relation(op);
      if (relation != null && !(op instanceof LOSplit)) {
        logToPhyMap.put(op, wiring.toTuples(relation, (LogicalRelationalOperator) op));
      } else if (relation != null) {
        blocksThrough(op);
      } else if (op instanceof LOStore) {
        store((LOStore) op);
      } else if (op instanceof LOForEach && Aggregation.mayStartAt(script, script.input(op))) {
        aggregate((LOCogroup) script.input(op), op);
      } else {
        leaveToPig(op);
      }
    }
    return Objects.requireNonNull(logToPhyMap.get(op));
  }

  private void leaveToPig(Operator op) throws IOException, Unsupported {
    if (op instanceof LOJoin && Joins.isMerge((LOJoin) op)) {
      throw new Unsupported(
          "the merge join " + ((LOJoin) op).getAlias() + " needs Pig's own loading");
    }
    for (Operator input : script.inputs(op)) {
      physical(input);
    }
    for (Operator store : script.scalars(op)) {
      physical(store);
    }
    op.accept(this);
    MergedReducers.preventAfterJoin(
        script, joins, op, currentPlan, Objects.requireNonNull(logToPhyMap.get(op)));
  }

  private void aggregate(LOCogroup group, Operator foreach) throws IOException, Unsupported {
    LogicalRelationalOperator input = (LogicalRelationalOperator) script.input(group);
    Relation relation;
    Aggregation aggregation;
    try {
      relation = input(input, false);
      aggregation = new Aggregation(script, group, relation, (POForEach) scratch(foreach));
      for (LogicalExpressionPlan part : group.getExpressionPlans().get(0)) {
        aggregation.addToKey(new Expressions(relation, false).translate(scratch(group, part)));
      }
    } catch (Unsupported e) {
      leaveToPig(foreach);
      return;
    }
    PhysicalOperator partials = wiring.toPartials(relation, input, aggregation);
    logToPhyMap.put(input, partials);
    leaveToPig(foreach);
    aggregation.adapt(currentPlan, (POLocalRearrange) currentPlan.getSuccessors(partials).get(0));
    aggregation.adapt((POForEach) physical(foreach));
  }

  /** Pig's own SPLIT or UNION, carrying blocks. */
  PhysicalOperator blocksThrough(Operator op) throws IOException, Unsupported {
    if (!logToPhyMap.containsKey(op)) {
      for (Operator input : script.inputs(op)) {
        logToPhyMap.put(
            input,
            wiring.toBlocks(
                Objects.requireNonNull(relation(input)), (LogicalRelationalOperator) input));
      }
      op.accept(this);
    }
    return Objects.requireNonNull(logToPhyMap.get(op));
  }

  private void store(LOStore op) throws IOException, Unsupported {
    if (!Storages.isOurs(op)) {
      report.leaveToPig(op, "its storer is " + op.getOutputSpec().getFuncSpec().getClassName());
      leaveToPig(op);
      return;
    }
    FuncSpec spec = op.getOutputSpec().getFuncSpec();
    DelimitedStorage storage = Storages.instantiate(spec);
    LogicalRelationalOperator input = (LogicalRelationalOperator) script.input(op);
    Relation relation = relation(input);
    if (relation != null) {
      logToPhyMap.put(input, wiring.toText(relation, input, storage.dialect));
    }
    leaveToPig(op);
    ((POStore) physical(op))
        .setSFile(new FileSpec(op.getOutputSpec().getFileName(), Storages.ours(spec)));
    if (relation != null || !storage.isStock() || script.isStrict) {
      report.ranNatively(op, "");
    } else {
      report.leaveToPig(op, "its rows come from Pig, which stores them as fast");
    }
  }

  /** Notes that a relation's operators have become part of the physical plan. */
  void use(Relation relation) {
    relation.covered.forEach(
        op -> report.ranNatively(op, op instanceof LOJoin ? joins.describe((LOJoin) op) : ""));
  }

  /** An operator's native form, or null if Pig runs it. */
  @Nullable Relation relation(Operator op) throws IOException {
    Optional<Relation> known = relations.get(op);
    if (known == null) {
      try {
        known = Optional.of(build(op, false));
      } catch (Unsupported e) {
        report.leaveToPig(op, e.reason());
        known = Optional.empty();
      }
      relations.put(op, known);
    }
    return known.orElse(null);
  }

  /**
   * A fresh copy of an operator as a single stage over text files, which any task can compute again
   * by itself with the same result; null if it cannot be.
   */
  @Nullable Relation reread(Operator op) throws IOException {
    try {
      Relation relation = build(op, true);
      boolean isPure =
          Relation.routines(relation.node, Column.exprs(relation.columns)).stream()
              .allMatch(routine -> routine.isPure);
      return isPure ? relation : null;
    } catch (Unsupported e) {
      return null;
    }
  }

  private Relation build(Operator op, boolean isReread) throws Unsupported, IOException {
    Relation relation;
    if (op instanceof LOLoad) {
      checkPays((LOLoad) op);
      relation = Loads.scan((LOLoad) op, script);
    } else if (op instanceof LOJoin) {
      relation = Steps.checked(joins.translate((LOJoin) op, isReread));
    } else if (op instanceof LOFilter || op instanceof LOSplitOutput || op instanceof LOForEach) {
      relation = step(op, input(script.input(op), isReread));
    } else if (op instanceof LOSplit && isReread) {
      relation = input(script.input(op), true);
    } else if ((op instanceof LOSplit || op instanceof LOUnion) && !isReread) {
      relation = blocksOf(op);
    } else {
      throw new Unsupported("it has no native form");
    }
    relation.covered.add(op);
    relation.scalars.addAll(script.scalars(op));
    return relation;
  }

  private Relation step(Operator op, Relation input) throws Unsupported, IOException {
    Expressions expressions = new Expressions(input, new PigRows(script).hasTypedScalars(op));
    return op instanceof LOForEach
        ? Steps.foreach(
            expressions,
            (POForEach) scratch(op),
            script.flowsInto(op, next -> next instanceof LOJoin))
        : Steps.filter(expressions, (POFilter) scratch(op));
  }

  private Relation input(Operator op, boolean isReread) throws Unsupported, IOException {
    Relation relation = isReread ? build(op, true) : relation(op);
    if (relation == null) {
      throw new Unsupported("its rows come from Pig");
    }
    return relation;
  }

  private void checkPays(LOLoad op) throws Unsupported {
    if (op.getLimit() >= 0 && !script.isStrict) {
      throw new Unsupported("LIMIT reads only its first rows");
    } else if (script.outputs(op).stream().anyMatch(next -> next instanceof LOSort)
        && !script.isStrict) {
      throw new Unsupported("ORDER samples its files directly, which saves a job");
    }
  }

  /**
   * The far side of a SPLIT or a UNION that carries blocks, which pays if they reach a JOIN, a
   * STORE or an aggregate.
   */
  private Relation blocksOf(Operator op) throws Unsupported, IOException {
    List<Encoding> encodings = input(script.input(op), false).encodings();
    for (Operator input : script.inputs(op)) {
      List<Encoding> others = input(input, false).encodings();
      if (!others.equals(encodings)) {
        throw new Unsupported("its inputs differ");
      }
    }
    if (!script.flowsInto(
        op,
        next ->
            next instanceof LOJoin
                || Aggregation.mayStartAt(script, next)
                || (next instanceof LOStore && !script.isTemporary((LOStore) next)))) {
      throw new Unsupported("only Pig's own operators use it");
    }
    List<Column> columns = encodings.stream().map(Column::given).collect(Collectors.toList());
    Relation relation = new Relation(new Node.Feed(op, true, Column.exprs(columns)), columns, null);
    // No branch can be left to Pig, which would take blocks for rows.
    for (Operator branch :
        op instanceof LOSplit ? script.outputs(op) : Collections.<Operator>emptyList()) {
      step(branch, relation);
    }
    return relation;
  }

  /** Pig's own translation of an operator, made on the side so that it can be taken apart. */
  private PhysicalOperator scratch(Operator op) throws IOException {
    return onTheSide(op, () -> op.accept(this));
  }

  /** The same for one part of a key. */
  PhysicalPlan scratch(LogicalRelationalOperator op, LogicalExpressionPlan key) throws IOException {
    PhysicalPlan translated = new PhysicalPlan();
    PlanWalker walker = new ReverseDependencyOrderWalkerWOSeenChk(key);
    onTheSide(
        op,
        () ->
            walker.walk(new ExpToPhyTranslationVisitor(key, walker, op, translated, logToPhyMap)));
    return translated;
  }

  private interface Translation {
    void run() throws FrontendException;
  }

  private PhysicalOperator onTheSide(Operator op, Translation translation) throws IOException {
    try {
      for (Operator store : script.scalars(op)) {
        physical(store);
      }
    } catch (Unsupported e) {
      throw new IOException(e.reason(), e);
    }
    PhysicalPlan realPlan = currentPlan;
    Map<Operator, PhysicalOperator> realMap = logToPhyMap;
    try {
      currentPlan = new PhysicalPlan();
      logToPhyMap = new HashMap<>();
      PhysicalOperator standIn = new POSplit(Operands.newKey());
      currentPlan.add(standIn);
      logToPhyMap.put(script.input(op), standIn);
      for (Operator store : script.scalars(op)) {
        logToPhyMap.put(store, realMap.get(store));
        currentPlan.add(realMap.get(store));
      }
      translation.run();
      return logToPhyMap.getOrDefault(op, standIn);
    } finally {
      currentPlan = realPlan;
      logToPhyMap = realMap;
    }
  }
}
