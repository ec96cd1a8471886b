package pigiron.cli.compare;

import java.util.Arrays;
import java.util.List;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.newplan.logical.relational.LOStore;

/**
 * The storers that are known to write nowhere but under their location. Any other may be writing to
 * a table, or to a path among its arguments.
 */
final class Storers {
  /** No line holds this delimiter, so each is one field, with its bytes untouched. */
  private static final String LINES = "org.apache.pig.builtin.PigStorage('\\n', '-noschema')";

  private static final List<String> TEXT =
      Arrays.asList(
          "PigStorage",
          "org.apache.pig.builtin.PigStorage",
          "org.apache.pig.builtin.JsonStorage",
          "org.apache.pig.piggybank.storage.CSVExcelStorage");

  /** Each of these is its own loader. */
  private static final List<String> BINARY =
      Arrays.asList(
          "org.apache.pig.builtin.AvroStorage",
          "org.apache.pig.builtin.BinStorage",
          "org.apache.pig.builtin.OrcStorage",
          "org.apache.pig.impl.io.InterStorage");

  private Storers() {}

  /** The loader with which to read a STORE's rows back, if the STORE can be redirected. */
  static String loader(LOStore store, List<String> trusted) throws FrontendException {
    String storer = store.getStoreFunc().getClass().getName();
    if (BINARY.contains(storer)) {
      return storer + "()";
    } else if (TEXT.contains(storer) || trusted.contains(storer)) {
      return LINES;
    } else if (storer.equals("NewPigStorage")) {
      throw new FrontendException("stock Pig has no NewPigStorage");
    }
    throw new FrontendException(
        String.format(
            "%s is stored by %s, which may write elsewhere than to its location. If you know that"
                + " it does not, add --trust %<s",
            store.getAlias(), storer));
  }
}
