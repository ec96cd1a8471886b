import pigiron.hook.Hook;
import pigiron.plan.Dialect;
import pigiron.storage.DelimitedStorage;

/**
 * PigStorage with other defaults: it finds ctrl-B records, and never stores what would not load
 * back.
 */
public class NewPigStorage extends DelimitedStorage {
  public NewPigStorage() {
    this("\t");
  }

  public NewPigStorage(String delimiter) {
    this(delimiter, "");
  }

  /** Options, or the record delimiter if they do not start with a dash. */
  public NewPigStorage(String delimiter, String options) {
    super(new Dialect(Dialect.Flavor.NEW, delimiter, options));
    Hook.install();
  }
}
