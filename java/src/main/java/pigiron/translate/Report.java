package pigiron.translate;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.logical.relational.LOCogroup;
import org.apache.pig.newplan.logical.relational.LOJoin;
import org.apache.pig.newplan.logical.relational.LOStore;
import org.apache.pig.newplan.logical.relational.LogicalRelationalOperator;
import org.jspecify.annotations.Nullable;

/** Tells the user what runs where, and enforces {@code pigiron.strict}. */
public final class Report {
  public static final Log LOG = LogFactory.getLog("pigiron");

  /** Is told of each operator that is logged on this thread. {@code pigiron survey} listens. */
  public static final ThreadLocal<Consumer<Placement>> LISTENER =
      ThreadLocal.withInitial(() -> placement -> {});

  /** Where an operator runs: natively, unless there is a reason. */
  public static final class Placement {
    public final String kind;
    public final String alias;
    public final @Nullable String reason;

    Placement(String kind, String alias, @Nullable String reason) {
      this.kind = kind;
      this.alias = alias;
      this.reason = reason;
    }
  }

  private Report() {}

  /**
   * An operator without a reason runs natively. {@code strategies} has the joins by their numbers.
   */
  public static void publish(
      Script script, Function<Operator, @Nullable String> reasons, Map<Integer, String> strategies)
      throws FrontendException {
    List<String> refused = new ArrayList<>();
    int all = 0;
    int ours = 0;
    for (int number = 0; number < script.operators.size(); number++) {
      LogicalRelationalOperator op = script.operators.get(number);
      if (op instanceof LOStore && script.isTemporary((LOStore) op)) {
        continue;
      }
      String reason = reasons.apply(op);
      String strategy = strategies.get(number);
      String where =
          reason != null
              ? "left to Pig: " + reason
              : strategy == null ? "native" : "native (" + strategy + ")";
      String line = name(script, op) + ": " + where;
      LOG.info("pigiron: " + line);
      LISTENER.get().accept(new Placement(kind(script, op), alias(op), reason));
      all++;
      ours += reason == null ? 1 : 0;
      if (reason != null && (op instanceof LOJoin || Storages.isOurs(op))) {
        refused.add(line);
      }
    }
    if (script.isStrict && (!refused.isEmpty() || ours == 0)) {
      throw new FrontendException(
          "pigiron.strict is set, but "
              + (refused.isEmpty() ? "nothing runs natively" : String.join("; ", refused))
              + ". Change the script, or SET pigiron.strict false to let Pig run that",
          1000);
    }
    LOG.info("pigiron: " + ours + " of " + all + " operators run natively");
  }

  static String name(Script script, LogicalRelationalOperator op) {
    return kind(script, op) + " " + alias(op);
  }

  /**
   * Pig makes up an alias such as 32-2 for an operator in brackets. Its line means more to a user.
   */
  private static String alias(LogicalRelationalOperator op) {
    boolean isMadeUp = op.getAlias() == null || Character.isDigit(op.getAlias().charAt(0));
    return isMadeUp && op.getLocation().line() > 0
        ? "in line " + op.getLocation().line()
        : String.valueOf(op.getAlias());
  }

  /** The operator's keyword in Pig Latin. */
  private static String kind(Script script, Operator op) {
    if (op instanceof LOCogroup) {
      return script.inputs(op).size() > 1 ? "COGROUP" : "GROUP";
    }
    String name = op.getClass().getSimpleName().substring("LO".length()).toUpperCase(Locale.ROOT);
    return name.replace("SORT", "ORDER")
        .replace("SPLITOUTPUT", "SPLIT")
        .replace("NATIVE", "MAPREDUCE");
  }
}
