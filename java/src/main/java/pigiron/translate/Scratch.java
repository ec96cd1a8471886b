package pigiron.translate;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POUserFunc;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POSplit;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.PlanWalker;
import org.apache.pig.newplan.ReverseDependencyOrderWalkerWOSeenChk;
import org.apache.pig.newplan.logical.expression.ExpToPhyTranslationVisitor;
import org.apache.pig.newplan.logical.expression.LogicalExpressionPlan;
import org.apache.pig.newplan.logical.expression.ScalarExpression;
import org.apache.pig.newplan.logical.relational.LogToPhyTranslationVisitor;
import org.apache.pig.newplan.logical.relational.LogicalRelationalOperator;

/** Pig's own translation of single operators, made on the side so that it can be taken apart. */
final class Scratch extends LogToPhyTranslationVisitor {
  private final Script script;

  /** The STORE behind each use of a scalar, by the signature of the call that reads it. */
  final Map<String, Operator> scalars = new HashMap<>();

  Scratch(Script script) throws FrontendException {
    super(script.plan);
    setPigContext(script.pig);
    this.script = script;
  }

  PhysicalOperator of(Operator op) throws FrontendException {
    prepare(op);
    op.accept(this);
    noteScalars();
    return Objects.requireNonNull(logToPhyMap.get(op));
  }

  /** One expression of an operator, such as a part of its key. */
  PhysicalPlan of(LogicalRelationalOperator op, LogicalExpressionPlan expression)
      throws FrontendException {
    prepare(op);
    PhysicalPlan translated = new PhysicalPlan();
    PlanWalker walker = new ReverseDependencyOrderWalkerWOSeenChk(expression);
    walker.walk(new ExpToPhyTranslationVisitor(expression, walker, op, translated, logToPhyMap));
    noteScalars();
    return translated;
  }

  /** The operator's inputs and the stores of its scalars get stand-ins. */
  private void prepare(Operator op) {
    currentPlan = new PhysicalPlan();
    logToPhyMap = new HashMap<>();
    script.inputs(op).forEach(input -> logToPhyMap.put(input, new POSplit(Operands.newKey())));
    script.scalars(op).forEach(store -> logToPhyMap.put(store, new POSplit(Operands.newKey())));
    logToPhyMap.values().forEach(currentPlan::add);
  }

  private void noteScalars() {
    logToPhyMap.forEach((logical, physical) -> {
      if (logical instanceof ScalarExpression) {
        scalars.put(
            ((POUserFunc) physical).getSignature(),
            ((ScalarExpression) logical).getImplicitReferencedOperator());
      }
    });
  }
}
