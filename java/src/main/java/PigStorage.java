import pigiron.hook.Hook;
import pigiron.plan.Dialect;
import pigiron.storage.DelimitedStorage;

/**
 * Captures {@code USING PigStorage(...)}: Pig looks in the default package before its own. Same
 * rows and bytes as stock's.
 */
public class PigStorage extends DelimitedStorage {
  public PigStorage() {
    this("\t");
  }

  public PigStorage(String delimiter) {
    this(delimiter, "");
  }

  public PigStorage(String delimiter, String options) {
    super(new Dialect(Dialect.Flavor.STOCK, delimiter, options));
    Hook.install();
  }
}
