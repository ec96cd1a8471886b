package pigiron.planner;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.logical.relational.LOJoin;
import org.apache.pig.newplan.logical.relational.LOLoad;
import org.apache.pig.newplan.logical.relational.LOStore;
import org.apache.pig.newplan.logical.relational.LogicalRelationalOperator;

/** Tells the user what runs where, and enforces {@code pigiron.strict}. */
final class Report {
  static final Log LOG = LogFactory.getLog("pigiron");

  private final Script script;
  private final IdentityHashMap<Operator, String> strategies = new IdentityHashMap<>();
  private final IdentityHashMap<Operator, String> reasons = new IdentityHashMap<>();

  Report(Script script) {
    this.script = script;
  }

  /** The strategy is empty for anything but a join. */
  void ranNatively(Operator op, String strategy) {
    strategies.put(op, strategy);
  }

  void leaveToPig(Operator op, String reason) {
    reasons.put(op, reason);
  }

  void leaveAllToPig(String reason) {
    strategies.clear();
    script.operators.forEach(op -> reasons.put(op, reason));
  }

  void publish() throws FrontendException {
    List<String> refused = new ArrayList<>();
    for (LogicalRelationalOperator op : script.operators) {
      String kind =
          op instanceof LOJoin
              ? "JOIN"
              : op instanceof LOLoad ? "LOAD" : op instanceof LOStore ? "STORE" : null;
      if (kind == null || (op instanceof LOStore && script.isTemporary((LOStore) op))) {
        continue;
      }
      String strategy = strategies.get(op);
      String where =
          strategy == null
              ? "left to Pig: " + reasons.get(op)
              : strategy.isEmpty() ? "native" : "native (" + strategy + ")";
      String line = kind + " " + op.getAlias() + ": " + where;
      LOG.info("pigiron: " + line);
      if (strategy == null && (op instanceof LOJoin || Storages.isOurs(op))) {
        refused.add(line);
      }
    }
    if (script.isStrict && !refused.isEmpty()) {
      throw new FrontendException(
          "pigiron.strict is set, but "
              + String.join("; ", refused)
              + ". Change the script, or SET pigiron.strict false to let Pig run that",
          1000);
    }
    long all =
        script.operators.stream()
            .filter(op -> !(op instanceof LOStore && script.isTemporary((LOStore) op)))
            .count();
    LOG.info("pigiron: " + strategies.size() + " of " + all + " operators run natively");
  }
}
