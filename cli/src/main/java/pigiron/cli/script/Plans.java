package pigiron.cli.script;

import java.util.ArrayList;
import java.util.List;
import org.apache.pig.newplan.OperatorPlan;

/** Looks into Pig's logical plans. */
public final class Plans {
  private Plans() {}

  /** The operators of one kind, in the order in which the plan got them. */
  public static <T> List<T> all(OperatorPlan plan, Class<T> kind) {
    List<T> found = new ArrayList<>();
    plan.getOperators()
        .forEachRemaining(op -> {
          if (kind.isInstance(op)) {
            found.add(kind.cast(op));
          }
        });
    return found;
  }
}
