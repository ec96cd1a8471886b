package pigiron.planner;

import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.pig.FuncSpec;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POLoad;
import org.apache.pig.impl.PigContext;
import org.apache.pig.impl.io.FileSpec;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.logical.relational.LOLoad;
import org.apache.pig.newplan.logical.relational.LOStore;
import pigiron.storage.DelimitedStorage;

/**
 * Recognises the loaders and storers that we can stand in for. Subclasses of stock's are not among
 * them.
 */
final class Storages {
  private static final Class<?> STOCK = org.apache.pig.builtin.PigStorage.class;

  private static final Pattern LONE_FINAL_BACKSLASH =
      Pattern.compile("(?<!\\\\)((?:\\\\\\\\)*)\\\\\\z");

  private Storages() {}

  static boolean isOurs(Operator op) throws FrontendException {
    Object function =
        op instanceof LOLoad
            ? ((LOLoad) op).getLoadFunc()
            : op instanceof LOStore ? ((LOStore) op).getStoreFunc() : null;
    return function != null && isOurs(function.getClass().getName());
  }

  static boolean isOurs(String className) {
    return className.equals("PigStorage")
        || className.equals("NewPigStorage")
        || className.equals(STOCK.getName());
  }

  /** Our form of a FuncSpec that {@link #isOurs}. */
  static FuncSpec ours(FuncSpec spec) {
    return spec.getClassName().equals(STOCK.getName())
        ? new FuncSpec("PigStorage", spec.getCtorArgs())
        : spec;
  }

  /**
   * Respells the arguments of our loaders in a plan. Pig's samplers and merge joins rebuild a
   * loader from its text, and lose an argument that has a quote or ends in a backslash.
   */
  static PhysicalPlan withPrintableLoaders(PhysicalPlan plan) {
    for (PhysicalOperator root : plan.getRoots()) {
      FileSpec file = root instanceof POLoad ? ((POLoad) root).getLFile() : null;
      if (file == null) {
        continue;
      }
      FuncSpec spec = file.getFuncSpec();
      if (isOurs(spec.getClassName()) && spec.getCtorArgs() != null) {
        String[] arguments =
            Arrays.stream(spec.getCtorArgs()).map(Storages::printable).toArray(String[]::new);
        if (arguments.length > 0 && spec.getCtorArgs()[0].matches("(?s).*'.*'.*")) {
          // A pair of quotes is not part of a delimiter: it encloses one.
          arguments[0] = spec.getCtorArgs()[0];
        }
        ((POLoad) root)
            .setLFile(
                new FileSpec(file.getFileName(), new FuncSpec(spec.getClassName(), arguments)));
      }
    }
    return plan;
  }

  private static String printable(String argument) {
    return LONE_FINAL_BACKSLASH.matcher(argument).replaceFirst("$1\\\\x5C").replace("'", "\\x27");
  }

  static DelimitedStorage instantiate(FuncSpec spec) throws Unsupported {
    Object storage = PigContext.instantiateFuncFromSpec(ours(spec));
    if (!(storage instanceof DelimitedStorage)) {
      throw new Unsupported(Hook.REGISTERED_LATE);
    }
    return (DelimitedStorage) storage;
  }
}
