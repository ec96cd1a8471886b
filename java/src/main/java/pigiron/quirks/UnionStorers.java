package pigiron.quirks;

import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import org.apache.pig.PigConfiguration;
import pigiron.storage.CsvExcelStorage;
import pigiron.storage.PigStorage;

/**
 * Tez lets a UNION's branches store side by side unless the storer's class is on one list, or is
 * missing from another. The users who wrote those lists did not know of our stand-ins.
 */
public final class UnionStorers {
  private static final String SUPPORTED = PigConfiguration.PIG_TEZ_OPT_UNION_SUPPORTED_STOREFUNCS;
  private static final String UNSUPPORTED =
      PigConfiguration.PIG_TEZ_OPT_UNION_UNSUPPORTED_STOREFUNCS;

  private UnionStorers() {}

  /** Has the lists say of each stand-in what they say of the storer that it stands in for. */
  public static void treatOursAsStocks(Properties properties) {
    List<String> refused = names(properties, UNSUPPORTED);
    if (refused.contains(org.apache.pig.builtin.PigStorage.class.getName())
        || refused.contains("PigStorage")) {
      add(properties, UNSUPPORTED, PigStorage.class);
    }
    // An empty list allows every storer, and any other allows PigStorage without naming it.
    if (!properties.getProperty(SUPPORTED, "").trim().isEmpty()) {
      add(properties, SUPPORTED, PigStorage.class);
    }
    for (String list : Arrays.asList(SUPPORTED, UNSUPPORTED)) {
      if (names(properties, list).contains(CsvExcelStorage.PIGGYBANKS)) {
        add(properties, list, CsvExcelStorage.class);
      }
    }
  }

  private static void add(Properties properties, String list, Class<?> storer) {
    if (!names(properties, list).contains(storer.getName())) {
      properties.setProperty(list, properties.getProperty(list).trim() + "," + storer.getName());
    }
  }

  private static List<String> names(Properties properties, String list) {
    return Arrays.asList(properties.getProperty(list, "").trim().split(",", -1));
  }
}
