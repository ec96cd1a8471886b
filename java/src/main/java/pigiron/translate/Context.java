package pigiron.translate;

import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.logical.relational.LOCogroup;
import org.apache.pig.newplan.logical.relational.LOFilter;
import org.apache.pig.newplan.logical.relational.LOForEach;
import org.apache.pig.newplan.logical.relational.LOLimit;
import org.apache.pig.newplan.logical.relational.LogicalRelationalOperator;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.settings.Settings;

/** What the translations of all operators of one script share. */
final class Context {
  final Script script;
  final PlanBuilder plan = new PlanBuilder();
  final Scratch scratch;
  final MergedShuffles merged;
  private final IdentityHashMap<LOCogroup, StockShuffle.Reducer> reducers = new IdentityHashMap<>();

  Context(Script script) throws FrontendException {
    this.script = script;
    this.scratch = new Scratch(script);
    this.merged = new MergedShuffles(this);
  }

  /** For the expressions of {@code op} on the rows of {@code input}. */
  Expressions expressions(Operator op, Relation input) throws FrontendException {
    return new Expressions(plan, input, new RowGuarantees(script).hasTypedScalars(op));
  }

  /** Finding this out runs several of Pig's optimisers, so it is done once. */
  StockShuffle.Reducer reducer(LOCogroup op) throws IOException {
    if (!reducers.containsKey(op)) {
      reducers.put(op, StockShuffle.reducer(this, op));
    }
    return Objects.requireNonNull(reducers.get(op));
  }

  /** What the script says of an operator's reducers, and whether their files can be seen. */
  Object layout(LogicalRelationalOperator op) throws IOException {
    int parallel = parallel(op);
    return Json.object(
        "parallel", parallel > 0 ? (Object) parallel : null, "isVisible", script.showsLayout(op));
  }

  /** The number of reducers that the script asks for, which is not positive if it does not. */
  int parallel(LogicalRelationalOperator op) throws IOException {
    int asked = op.getRequestedParallelism();
    if (!Settings.isTez(script.conf)) {
      // MapReduce gives a reducer the greatest PARALLEL of all the statements that run in it.
      Predicate<Operator> isStep = next -> next instanceof LOForEach || next instanceof LOFilter;
      for (LogicalRelationalOperator shuffle : merged.with(op)) {
        asked = Math.max(asked, shuffle instanceof LOLimit ? 1 : shuffle.getRequestedParallelism());
        for (Operator next : Script.reachable(shuffle, script::outputs, isStep)) {
          asked =
              Math.max(
                  asked,
                  isStep.test(next)
                      ? ((LogicalRelationalOperator) next).getRequestedParallelism()
                      : 0);
        }
      }
    }
    return asked > 0 ? asked : script.pig.defaultParallel;
  }
}
