package pigiron.bench;

import org.apache.pig.builtin.PigStorage;

/** A user's loader that only fixes the arguments. */
public final class PipeStorage extends PigStorage {
  public PipeStorage() {
    super("|");
  }
}
