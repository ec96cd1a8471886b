package pigiron.storage;

import pigiron.plan.Dialect;

/**
 * The PigStorage that the planner puts into a job. The bare name would not do there: it means
 * stock's class to any thread whose class loader lacks the jar, as after another PigRunner has
 * started, and stock's class would write our blocks as if they were rows.
 */
public final class PigStorage extends DelimitedStorage {
  public PigStorage() {
    this("\t");
  }

  public PigStorage(String delimiter) {
    this(delimiter, "");
  }

  public PigStorage(String delimiter, String options) {
    super(new Dialect(Dialect.Flavor.STOCK, delimiter, options));
  }
}
