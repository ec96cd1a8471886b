package pigiron.quirks;

import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import org.apache.pig.PigConfiguration;

/**
 * Tez lets a UNION's branches store side by side unless the storer's class is on one list, or is
 * missing from another. The users who wrote those lists did not know of our PigStorage.
 */
public final class UnionStorers {
  private static final String OURS = pigiron.storage.PigStorage.class.getName();
  private static final String STOCK = org.apache.pig.builtin.PigStorage.class.getName();

  private UnionStorers() {}

  /** Has the lists say of our PigStorage what they say of stock's. */
  public static void treatOursAsStocks(Properties properties) {
    String unsupported = PigConfiguration.PIG_TEZ_OPT_UNION_UNSUPPORTED_STOREFUNCS;
    List<String> refused = names(properties, unsupported);
    if (refused.contains(STOCK) || refused.contains("PigStorage")) {
      add(properties, unsupported);
    }
    // An empty list allows every storer, and any other allows stock's without naming it.
    String supported = PigConfiguration.PIG_TEZ_OPT_UNION_SUPPORTED_STOREFUNCS;
    if (!properties.getProperty(supported, "").trim().isEmpty()) {
      add(properties, supported);
    }
  }

  private static void add(Properties properties, String list) {
    if (!names(properties, list).contains(OURS)) {
      properties.setProperty(list, properties.getProperty(list, "").trim() + "," + OURS);
    }
  }

  private static List<String> names(Properties properties, String list) {
    return Arrays.asList(properties.getProperty(list, "").trim().split(",", -1));
  }
}
