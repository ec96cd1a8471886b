package pigiron.quirks;

import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.pig.FuncSpec;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POLoad;
import org.apache.pig.impl.io.FileSpec;
import pigiron.translate.Storages;

/**
 * Pig's samplers and merge joins rebuild a loader from its text, and lose an argument that has a
 * quote or ends in a backslash.
 */
public final class LoaderArguments {
  private static final Pattern LONE_FINAL_BACKSLASH =
      Pattern.compile("(?<!\\\\)((?:\\\\\\\\)*)\\\\\\z");

  private LoaderArguments() {}

  /** Respells the arguments of our loaders in a plan. */
  public static PhysicalPlan respell(PhysicalPlan plan) {
    for (PhysicalOperator root : plan.getRoots()) {
      FileSpec file = root instanceof POLoad ? ((POLoad) root).getLFile() : null;
      if (file == null) {
        continue;
      }
      FuncSpec spec = file.getFuncSpec();
      if (Storages.isOurs(spec.getClassName()) && spec.getCtorArgs() != null) {
        String[] arguments =
            Arrays.stream(spec.getCtorArgs())
                .map(LoaderArguments::printable)
                .toArray(String[]::new);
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
}
