package pigiron.planner;

import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.OptionalLong;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.logical.relational.LOLoad;
import pigiron.plan.Dialect;
import pigiron.runtime.Load;

/** The sizes of the files that operators are computed from. */
final class Sizes {
  private final Script script;
  private final IdentityHashMap<Operator, OptionalLong> loads = new IdentityHashMap<>();

  Sizes(Script script) {
    this.script = script;
  }

  /** For all the LOADs behind an operator, as far as they are known. */
  long behind(Operator op) {
    return script.lineage(op).stream()
        .filter(LOLoad.class::isInstance)
        .mapToLong(load -> of((LOLoad) load).orElse(0))
        .sum();
  }

  /** Empty if the script has yet to write the files, or they cannot be listed. */
  OptionalLong of(LOLoad load) {
    return loads.computeIfAbsent(
        load, unused -> script.inputs(load).isEmpty() ? measure(load) : OptionalLong.empty());
  }

  private OptionalLong measure(LOLoad op) {
    try {
      Load load =
          new Load(op.getFileSpec().getFileName(), new Dialect(Dialect.Flavor.STOCK, "\t", ""));
      return OptionalLong.of(
          load.list(script.conf).stream().mapToLong(Load.InputFile::uncompressedGuess).sum());
    } catch (IOException | RuntimeException e) {
      // Another loader's location need not be a path, and Pig reports a missing one itself.
      Report.LOG.debug("pigiron: the size of " + op.getAlias() + " is unknown", e);
      return OptionalLong.empty();
    }
  }
}
