package pigiron.translate;

import org.apache.pig.FuncSpec;
import org.apache.pig.impl.PigContext;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.logical.relational.LOLoad;
import org.apache.pig.newplan.logical.relational.LOStore;
import pigiron.storage.DelimitedStorage;

/**
 * Recognises the loaders and storers that we can stand in for. Subclasses of stock's are not among
 * them.
 */
public final class Storages {
  public static final String REGISTERED_LATE =
      "PigStorage was used before the jar was registered. Put REGISTER first";

  private static final Class<?> STOCK = org.apache.pig.builtin.PigStorage.class;

  private Storages() {}

  public static boolean isOurs(Operator op) throws FrontendException {
    Object function =
        op instanceof LOLoad
            ? ((LOLoad) op).getLoadFunc()
            : op instanceof LOStore ? ((LOStore) op).getStoreFunc() : null;
    return function != null && isOurs(function.getClass().getName());
  }

  public static boolean isOurs(String className) {
    return className.equals("PigStorage")
        || className.equals("NewPigStorage")
        || className.equals(STOCK.getName());
  }

  /** Our form of a FuncSpec that {@link #isOurs}. */
  public static FuncSpec ours(FuncSpec spec) {
    return spec.getClassName().equals(STOCK.getName())
        ? new FuncSpec("PigStorage", spec.getCtorArgs())
        : spec;
  }

  static DelimitedStorage instantiate(FuncSpec spec) throws Unsupported {
    Object storage = PigContext.instantiateFuncFromSpec(ours(spec));
    if (!(storage instanceof DelimitedStorage)) {
      throw new Unsupported(REGISTERED_LATE);
    }
    return (DelimitedStorage) storage;
  }
}
