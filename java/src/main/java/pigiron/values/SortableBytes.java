package pigiron.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.pig.data.DataBag;
import org.apache.pig.data.DataByteArray;
import org.apache.pig.data.DataType;
import org.apache.pig.data.InterSedesFactory;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;
import org.joda.time.DateTime;
import org.jspecify.annotations.Nullable;

/**
 * Any of Pig's values as bytes that are equal, and sort, as Pig compares the values. A value's
 * bytes never begin with another's. This is how a value without a native form becomes a key.
 */
final class SortableBytes {
  private SortableBytes() {}

  static void write(@Nullable Object value, DataOutput out) throws IOException {
    byte type = DataType.findType(value);
    out.writeByte(type);
    if (value instanceof Boolean) {
      out.writeBoolean((Boolean) value);
    } else if (value instanceof BigInteger) {
      writeDecimal(new BigDecimal((BigInteger) value), out);
    } else if (value instanceof BigDecimal) {
      writeDecimal((BigDecimal) value, out);
    } else if (value instanceof Float || value instanceof Double) {
      long bits = Double.doubleToLongBits(((Number) value).doubleValue());
      out.writeLong(bits < 0 ? ~bits : bits ^ Long.MIN_VALUE);
    } else if (value instanceof Number) {
      out.writeLong(((Number) value).longValue() ^ Long.MIN_VALUE);
    } else if (value instanceof DateTime) {
      out.writeLong(((DateTime) value).getMillis() ^ Long.MIN_VALUE);
    } else if (value instanceof String) {
      writeEnded(((String) value).getBytes(StandardCharsets.UTF_16BE), out);
    } else if (value instanceof DataByteArray) {
      writeEnded(((DataByteArray) value).get(), out);
    } else if (value instanceof Tuple) {
      out.writeInt(((Tuple) value).size());
      for (Object field : ((Tuple) value).getAll()) {
        write(field, out);
      }
    } else if (value instanceof DataBag) {
      writeSorted((DataBag) value, out);
    } else if (value instanceof Map) {
      List<Tuple> entries = new ArrayList<>();
      ((Map<?, ?>) value)
          .forEach(
              (key, own) ->
                  entries.add(TupleFactory.getInstance().newTuple(Arrays.asList(key, own))));
      writeSorted(entries, out);
    } else if (value != null) {
      InterSedesFactory.getInterSedesInstance().writeDatum(out, value);
    }
  }

  /** The sign, the magnitude, and then the digits. Trailing zeros do not count, as in compareTo. */
  private static void writeDecimal(BigDecimal value, DataOutput out) throws IOException {
    out.writeByte(value.signum() + 1);
    BigDecimal plain = value.stripTrailingZeros();
    int flip = value.signum() < 0 ? -1 : 0;
    out.writeLong(((long) plain.precision() - plain.scale()) ^ Long.MIN_VALUE ^ flip);
    for (byte digit : (plain.unscaledValue().abs() + " ").getBytes(UTF_8)) {
      out.writeByte(digit ^ flip);
    }
  }

  /** The end is two zeros, so a zero inside is followed by another byte. */
  private static void writeEnded(byte[] bytes, DataOutput out) throws IOException {
    for (byte each : bytes) {
      out.writeByte(each);
      if (each == 0) {
        out.writeByte(1);
      }
    }
    out.writeShort(0);
  }

  /** Pig compares bags and maps by their size and then by their sorted contents. */
  private static void writeSorted(Iterable<Tuple> tuples, DataOutput out) throws IOException {
    List<DataByteArray> items = new ArrayList<>();
    for (Tuple tuple : tuples) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      write(tuple, new DataOutputStream(bytes));
      items.add(new DataByteArray(bytes.toByteArray()));
    }
    items.sort((a, b) -> DataByteArray.compare(a.get(), b.get()));
    out.writeInt(items.size());
    for (DataByteArray item : items) {
      out.write(item.get());
    }
  }
}
