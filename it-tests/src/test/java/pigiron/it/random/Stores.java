package pigiron.it.random;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.regex.Pattern;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;

/** The check for collected scripts, which do not say which operators stay with Pig. */
public final class Stores {
  /** The lines that a LOAD, JOIN or STORE may have in the log. */
  private static final Pattern ALLOWED =
      Pattern.compile(
          ": native"
              + "|^JOIN .*: the bags of .* may be too large to pack"
              + "|^STORE .*: its rows come from Pig");

  private Stores() {}

  /**
   * Like {@link Script#sameAsStock}, but Pig may run what has no native form, such as whole bags,
   * FLATTEN, COGROUP and CROSS, and may store what those gave.
   */
  public static Run sameAsStockWhoeverStores(Script script) {
    Run run = script.partlyNative().sameAsStock();
    for (String line : run.decisions()) {
      assertTrue(!line.matches("(LOAD|JOIN|STORE) .*") || ALLOWED.matcher(line).find(), line);
    }
    return run;
  }
}
