package pigiron.translate;

import org.apache.pig.FuncSpec;
import org.apache.pig.OverwritableStoreFunc;
import org.apache.pig.impl.PigContext;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.logical.relational.LOLoad;
import org.apache.pig.newplan.logical.relational.LOStore;
import pigiron.storage.DelimitedStorage;

/** Recognises {@code PigStorage}, under any of its names, and {@code NewPigStorage}. */
public final class Storages {
  public static final String REGISTERED_LATE =
      "PigStorage was used before the jar was registered. Put REGISTER first";

  private static final Class<?> STOCK = org.apache.pig.builtin.PigStorage.class;
  private static final Class<?> OWN = pigiron.storage.PigStorage.class;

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
        || className.equals(OWN.getName())
        || className.equals(STOCK.getName());
  }

  /** Whether this is a STORE of ours with {@code -overwrite true}. */
  public static boolean overwrites(Operator op) {
    Object storer = op instanceof LOStore ? ((LOStore) op).getStoreFunc() : null;
    return storer != null
        && isOurs(storer.getClass().getName())
        && ((OverwritableStoreFunc) storer).shouldOverwrite();
  }

  /** Our form of a FuncSpec that {@link #isOurs}, under a name that none of Pig's classes has. */
  public static FuncSpec ours(FuncSpec spec) {
    return spec.getClassName().equals("NewPigStorage")
        ? spec
        : new FuncSpec(OWN.getName(), spec.getCtorArgs());
  }

  static DelimitedStorage instantiate(FuncSpec spec) throws Unsupported {
    Object storage = PigContext.instantiateFuncFromSpec(ours(spec));
    if (!(storage instanceof DelimitedStorage)) {
      throw new Unsupported("its class comes from another script's copy of the jar");
    }
    return (DelimitedStorage) storage;
  }
}
