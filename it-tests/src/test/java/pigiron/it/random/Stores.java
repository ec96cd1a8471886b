package pigiron.it.random;

import static org.junit.jupiter.api.Assertions.assertTrue;

import pigiron.it.harness.Run;
import pigiron.it.harness.Script;

/** The check for collected scripts, which do not say which STOREs stay with Pig. */
public final class Stores {
  private Stores() {}

  /**
   * Like {@link Script#sameAsStock}, but Pig may store what its own operators, such as GROUP, gave.
   */
  public static Run sameAsStockWhoeverStores(Script script) {
    Run run = script.leftToPig("STORE", "").sameAsStock();
    for (String line : run.decisions()) {
      assertTrue(line.contains(": native") || line.contains("its rows come from Pig"), line);
    }
    return run;
  }
}
