package pigiron.translate;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.pig.LoadCaster;
import org.apache.pig.LoadStoreCaster;
import org.apache.pig.StoreCaster;
import org.apache.pig.StoreFuncInterface;
import org.apache.pig.StoreMetadata;

/** Checks that a subclass of a loader that we know leaves the reading to that loader. */
final class Subclasses {
  /** The methods that have no part in finding files, cutting rows or describing them. */
  private static final Pattern MAY_BE_OVERRIDDEN =
      Pattern.compile(
          "getLoadCaster|bytesTo\\w+|toBytes|relativeToAbsolutePath|getStatistics"
              + "|equals|hashCode|toString"
              + "|putNext|getOutputFormat|prepareToWrite|setStoreLocation|checkSchema"
              + "|relToAbsPathForStoreLocation|setStoreFuncUDFContextSignature|cleanup\\w+"
              + "|storeSchema|storeStatistics|shouldOverwrite|supportsParallelWriteToStoreLocation");

  /** Pig's other interfaces, such as LoadPushDown and IndexableLoadFunc, change how it reads. */
  private static final List<Class<?>> MAY_BE_ADDED =
      Arrays.asList(
          LoadCaster.class,
          LoadStoreCaster.class,
          StoreCaster.class,
          StoreFuncInterface.class,
          StoreMetadata.class);

  private Subclasses() {}

  static void checkReadsAs(Class<?> known, Class<?> loader) throws Unsupported {
    try {
      Set<String> inherited = new HashSet<>();
      for (Class<?> type = known; type != null; type = type.getSuperclass()) {
        inherited.addAll(overridable(type));
      }
      for (Class<?> type = loader; type != known; type = type.getSuperclass()) {
        for (String method : overridable(type)) {
          if (inherited.contains(method) && !MAY_BE_OVERRIDDEN.matcher(method).matches()) {
            throw refusal(loader, "has its own " + method);
          }
        }
        checkInterfaces(known, loader, type);
      }
    } catch (LinkageError e) {
      // Listing methods loads all the types that they name, which running them need not.
      throw refusal(loader, "cannot be examined: " + e);
    }
  }

  private static void checkInterfaces(Class<?> known, Class<?> loader, Class<?> type)
      throws Unsupported {
    for (Class<?> added : type.getInterfaces()) {
      if (added.getName().startsWith("org.apache.pig.")
          && !added.isAssignableFrom(known)
          && !MAY_BE_ADDED.contains(added)) {
        throw refusal(loader, "implements " + added.getSimpleName());
      }
      checkInterfaces(known, loader, added);
    }
  }

  private static Set<String> overridable(Class<?> type) {
    Set<String> names = new HashSet<>();
    for (Method method : type.getDeclaredMethods()) {
      if ((method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC)) == 0) {
        names.add(method.getName());
      }
    }
    return names;
  }

  static Unsupported refusal(Class<?> loader, String which) {
    return new Unsupported("its loader is " + loader.getName() + ", which " + which);
  }
}
