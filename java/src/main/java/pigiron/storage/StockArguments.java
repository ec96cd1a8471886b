package pigiron.storage;

import java.io.IOException;
import java.util.regex.Pattern;
import org.apache.commons.logging.LogFactory;
import org.apache.pig.impl.util.StorageUtil;
import pigiron.bridge.ParsedDialect;
import pigiron.plan.Dialect;
import pigiron.plan.Json;

/** What stock's constructor is given in place of the user's arguments. */
final class StockArguments {
  private static final Pattern STOCK_OPTIONS =
      Pattern.compile(
          "( |--?(schema|noschema|tagFile|tagPath|tagsource|overwrite(=\\w*)?)( |$)|[^- ][^ ]*)*+");

  final String delimiter;
  final String options;

  /** Whether these are the user's own, so that stock's reader and writer can do the work. */
  final boolean areUnchanged;

  /** Loads the library only for arguments that stock does not take. */
  StockArguments(Dialect dialect) {
    areUnchanged = dialect.flavor == Dialect.Flavor.STOCK && isStock(dialect);
    if (areUnchanged) {
      delimiter = dialect.delimiter;
      options = dialect.options;
      return;
    }
    try {
      ParsedDialect parsed = new ParsedDialect(Json.write(dialect.describeForStore()));
      delimiter = "\\x" + Integer.toHexString(parsed.delimiter & 0xFF);
      options = parsed.stockOptions;
    } catch (IOException e) {
      // Pig shows only that it could not instantiate the storage.
      LogFactory.getLog("pigiron").error("pigiron: " + e.getMessage());
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  private static boolean isStock(Dialect dialect) {
    try {
      StorageUtil.parseFieldDel(dialect.delimiter);
    } catch (RuntimeException e) {
      return false;
    }
    return STOCK_OPTIONS.matcher(dialect.options).matches();
  }
}
