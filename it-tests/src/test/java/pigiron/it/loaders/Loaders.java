package pigiron.it.loaders;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.apache.pig.LoadCaster;
import org.apache.pig.ResourceSchema;
import org.apache.pig.builtin.PigStorage;
import org.apache.pig.builtin.TextLoader;
import org.apache.pig.builtin.Utf8StorageConverter;
import org.apache.pig.data.DataByteArray;
import org.apache.pig.data.Tuple;
import org.apache.pig.impl.util.Utils;
import org.apache.pig.piggybank.storage.CSVExcelStorage;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;
import org.jspecify.annotations.Nullable;

/** Loaders as users write them. */
public final class Loaders {
  private Loaders() {}

  /** The class's name as a script has to spell it. */
  public static String name(Class<?> loader) {
    return loader.getName().replace("$", "\\$");
  }

  /** Fixes the delimiter, and takes an argument that is not one. */
  public static class Pipes extends PigStorage {
    public Pipes(String options) {
      super("|", options);
    }
  }

  /** Reads doubles with a decimal comma, and datetimes as seconds. */
  public static class DecimalCommas extends PigStorage {
    public DecimalCommas() {
      super("|");
    }

    @Override
    public LoadCaster getLoadCaster() {
      return new Utf8StorageConverter() {
        @Override
        public DateTime bytesToDateTime(byte[] text) throws IOException {
          return new DateTime(1000 * bytesToLong(text), DateTimeZone.UTC);
        }

        @Override
        public Double bytesToDouble(byte[] text) {
          return super.bytesToDouble(new String(text, UTF_8).replace(',', '.').getBytes(UTF_8));
        }
      };
    }
  }

  /** Casts a line to its length. */
  public static class Lengths extends TextLoader {
    @Override
    public Integer bytesToInteger(byte[] line) {
      return line.length;
    }
  }

  /** Fixes Piggybank's arguments. */
  public static class Semicolons extends CSVExcelStorage {
    public Semicolons() {
      super(";", "YES_MULTILINE");
    }
  }

  /** Leaves out the lines that start with a hash. */
  public static class Uncommented extends TextLoader {
    @Override
    public @Nullable Tuple getNext() throws IOException {
      Tuple row = super.getNext();
      return row != null && row.get(0).toString().startsWith("#") ? getNext() : row;
    }
  }

  /** Keeps empty fields. */
  public static class NoNulls extends PigStorage {
    @Override
    protected DataByteArray readField(byte[] bytes, int start, int end) {
      return new DataByteArray(bytes, start, end);
    }
  }

  /** Overrides nothing itself. */
  public static class StillNoNulls extends NoNulls {}

  /** Has PigStorage convert its fields, without overriding anything. */
  public static class Typed extends PigStorage {
    public Typed() throws IOException {
      super("|", "-noschema");
      schema = new ResourceSchema(Utils.getSchemaFromString("k:int"));
    }
  }
}
