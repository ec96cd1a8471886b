package pigiron.udf;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.pig.data.DataType;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.impl.logicalLayer.schema.Schema;
import org.apache.pig.impl.logicalLayer.schema.Schema.FieldSchema;
import org.apache.pig.impl.util.Utils;
import org.jspecify.annotations.Nullable;
import pigiron.bridge.ParsedDialect;
import pigiron.plan.Dialect;
import pigiron.plan.Json;
import pigiron.values.ValueEncoding;

/** The arguments of a join function's DEFINE, checked. */
final class Definition {
  final String file;
  final Schema schema;

  /** The key's columns in the schema. */
  final List<Integer> key = new ArrayList<>();

  final boolean isLeft;
  final Dialect dialect;

  Definition(String[] arguments) throws IOException {
    if (arguments.length < 3 || arguments.length > 6) {
      throw new IOException(
          "give it ('file', 'schema', 'key1,key2' [, 'inner' or 'left' [, delimiter [,"
              + " options]]])");
    }
    file = arguments[0];
    schema = parse(arguments[1]);
    for (String name : arguments[2].split(",", -1)) {
      key.add(keyColumn(name.trim()));
    }
    String kind = arguments.length > 3 ? arguments[3] : "inner";
    isLeft = kind.equalsIgnoreCase("left");
    if (!isLeft && !kind.equalsIgnoreCase("inner")) {
      throw new IOException("the kind of join is '" + kind + "'; use 'inner' or 'left', or a JOIN");
    }
    dialect =
        new Dialect(
            Dialect.Flavor.STOCK,
            arguments.length > 4 ? arguments[4] : "\t",
            arguments.length > 5 ? arguments[5] : "");
    if (new ParsedDialect(Json.write(dialect.describeForStore())).stockOptions.contains("tag")) {
      throw new IOException("it cannot tag rows with their file. Use LOAD and JOIN for that");
    }
  }

  private static Schema parse(String text) throws IOException {
    try {
      return Utils.getSchemaFromString(text);
    } catch (IOException | RuntimeException e) {
      throw new IOException(
          "'" + text + "' is no schema. Write it as in 'id:int, name:chararray'", e);
    }
  }

  private int keyColumn(String name) throws IOException {
    int column = schema.getPosition(name);
    if (column < 0) {
      throw new IOException("the key '" + name + "' is not in " + schema + ". Name a column");
    }
    return column;
  }

  /** The types of a call's arguments, which without a schema are bytearrays. */
  List<ValueEncoding> given(@Nullable Schema call) throws IOException {
    if (call != null && call.size() != key.size()) {
      throw new IOException(
          "it is called with " + call + ". Give it one argument for each column of its key");
    }
    List<ValueEncoding> forms = new ArrayList<>();
    for (int part = 0; part < key.size(); part++) {
      byte type = call == null ? DataType.BYTEARRAY : call.getField(part).type;
      forms.add(ValueEncoding.of(type == DataType.NULL ? DataType.BYTEARRAY : type));
      common(part, forms.get(part));
    }
    return forms;
  }

  /** The type in which JOIN would compare one part of the key with an argument. */
  ValueEncoding common(int part, ValueEncoding given) throws IOException {
    FieldSchema column = schema.getField(key.get(part));
    ValueEncoding own = ValueEncoding.of(column.type);
    if (!own.isSimple() || !given.isSimple()) {
      throw new IOException(
          "a key must be a boolean, int, long, float, double, chararray or bytearray. Use JOIN for "
              + column);
    } else if (own == given || given == ValueEncoding.BYTEARRAY) {
      return own;
    } else if (own == ValueEncoding.BYTEARRAY) {
      return given;
    } else if (DataType.isNumberType(own.pigType) && DataType.isNumberType(given.pigType)) {
      return ValueEncoding.of(DataType.mergeType(own.pigType, given.pigType));
    }
    throw new IOException(
        String.format(
            "the key %s cannot be compared with a %s. Cast the argument",
            column, DataType.findTypeName(given.pigType)));
  }

  /** A bag of the file's rows. */
  Schema output(String name) throws FrontendException, CloneNotSupportedException {
    Schema row = new Schema(new FieldSchema(null, schema.clone(), DataType.TUPLE));
    return new Schema(new FieldSchema(name, row, DataType.BAG));
  }
}
