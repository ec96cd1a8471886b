package pigiron.values;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import org.apache.pig.backend.hadoop.HDataType;
import org.apache.pig.data.DataByteArray;
import org.apache.pig.data.DataType;
import org.apache.pig.data.InterSedesFactory;
import org.apache.pig.data.NonSpillableDataBag;
import org.apache.pig.data.SingleTupleBag;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;
import org.jspecify.annotations.Nullable;

/** Turns the values that the engine passes into the arguments of a {@link Callback}. */
public enum ArgumentAdapter {
  NONE,
  /** The values as they are, for an Accumulator that gets its bags in pieces. */
  PIECES,
  /** A bag of the one value, which is a tuple, or an empty bag if it is null. */
  BAG_OF_THE_VALUE,
  /** The value after Pig has serialised it and read it back. */
  SHUFFLED,
  /** The value's hash in Java, which is its hash as a part of a shuffle's key. */
  HASH,
  /** The hash of a shuffle's key that is declared a bytearray, which Pig wraps in a tuple. */
  HASH_OF_A_BYTEARRAY,
  /** The bytes that Pig serialises for the value in a tuple. */
  SERIALISED_FIELD,
  /** Those that it serialises for the value as a shuffle's whole key. */
  SERIALISED_KEY,
  /** A bytearray as SUM, MIN and MAX read it, which fail on text that is no number. */
  DOUBLE,
  /** A bytearray as AVG reads it, which passes over such text. */
  DOUBLE_OR_NULL;

  Tuple apply(Tuple values) throws IOException {
    return this == NONE || this == PIECES
        ? values
        : TupleFactory.getInstance().newTuple(argument(values));
  }

  private @Nullable Object argument(Tuple values) throws IOException {
    switch (this) {
      case BAG_OF_THE_VALUE:
        return values.isNull(0)
            ? new NonSpillableDataBag()
            : new SingleTupleBag((Tuple) values.get(0));
      case SHUFFLED:
        byte[] bytes = serialised(values.get(0)).get();
        return InterSedesFactory.getInterSedesInstance()
            .readDatum(new DataInputStream(new ByteArrayInputStream(bytes)));
      case HASH:
        return values.isNull(0) ? null : (Object) values.get(0).hashCode();
      case HASH_OF_A_BYTEARRAY:
        return values.isNull(0) ? null : (Object) values.hashCode();
      case SERIALISED_FIELD:
      case SERIALISED_KEY:
        return values.isNull(0) ? null : serialised(values.get(0));
      default:
        return values.isNull(0) ? null : parse(values.get(0).toString());
    }
  }

  private DataByteArray serialised(Object value) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    if (this == SERIALISED_KEY) {
      HDataType.getWritableComparableTypes(value, DataType.findType(value))
          .write(new DataOutputStream(bytes));
    } else {
      InterSedesFactory.getInterSedesInstance().writeDatum(new DataOutputStream(bytes), value);
    }
    return new DataByteArray(bytes.toByteArray());
  }

  private @Nullable Double parse(String text) throws IOException {
    try {
      return Double.valueOf(text);
    } catch (NumberFormatException e) {
      if (this == DOUBLE_OR_NULL) {
        return null;
      }
      throw new IOException(
          "SUM, MIN or MAX of a column without a type met '"
              + text
              + "', which is no number. Cast the column"
              + " to double, which turns such text into null",
          e);
    }
  }
}
