package pigiron.values;

import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.pig.data.DataBag;
import org.apache.pig.data.DataByteArray;
import org.apache.pig.data.DataType;
import org.apache.pig.data.InterSedesFactory;
import org.apache.pig.data.NonSpillableDataBag;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Any of Pig's values as bytes that the engine carries without looking. A bytearray is itself, so
 * that it equals the same bytes read from text. Anything else is a mark and Pig's serialisation,
 * except that a datetime keeps its zone's name and a map its order, which Pig's own would lose.
 */
final class Opaque {
  private static final long MARK = 0xF8_00_9D_C1_5E_FF_A7_01L;

  private Opaque() {}

  static void encode(Object value, RowWriter out) throws IOException {
    if (!writeBytesOrMark(value, out)) {
      write(value, new DataOutputStream(out));
    }
  }

  /** The same, but with {@link SortableBytes} after the mark. */
  static void encodeSortable(Object value, RowWriter out) throws IOException {
    if (!writeBytesOrMark(value, out)) {
      SortableBytes.write(value, new DataOutputStream(out));
    }
  }

  /** Returns whether the value has been written. */
  private static boolean writeBytesOrMark(Object value, RowWriter out) throws IOException {
    byte[] bytes = value instanceof DataByteArray ? ((DataByteArray) value).get() : null;
    if (bytes == null || isMarked(bytes, 0, bytes.length)) {
      new DataOutputStream(out).writeLong(MARK);
      return false;
    }
    out.write(bytes);
    return true;
  }

  static @Nullable Object decode(byte[] bytes, int start, int length) throws IOException {
    return isMarked(bytes, start, length)
        ? read(new DataInputStream(new ByteArrayInputStream(bytes, start + 8, length - 8)))
        : new DataByteArray(bytes, start, start + length);
  }

  private static boolean isMarked(byte[] bytes, int start, int length) {
    return length > 8 && ByteBuffer.wrap(bytes).getLong(start) == MARK;
  }

  private static void write(@Nullable Object value, DataOutput out) throws IOException {
    byte type = DataType.findType(value);
    out.writeByte(type);
    if (value != null && type == DataType.ERROR) {
      out.writeLong(HeldObjects.hold(value));
    } else if (value instanceof DateTime) {
      out.writeLong(((DateTime) value).getMillis());
      out.writeUTF(((DateTime) value).getZone().getID());
    } else if (value instanceof Tuple) {
      writeAll(((Tuple) value).getAll(), out);
    } else if (value instanceof DataBag) {
      writeAll((DataBag) value, out);
    } else if (value instanceof Map) {
      writeAll(((Map<?, ?>) value).keySet(), out);
      writeAll(((Map<?, ?>) value).values(), out);
    } else {
      InterSedesFactory.getInterSedesInstance().writeDatum(out, value);
    }
  }

  private static void writeAll(Iterable<?> values, DataOutput out) throws IOException {
    for (Object value : values) {
      out.writeBoolean(true);
      write(value, out);
    }
    out.writeBoolean(false);
  }

  private static @Nullable Object read(DataInput in) throws IOException {
    switch (in.readByte()) {
      case DataType.ERROR:
        return HeldObjects.find(in.readLong());
      case DataType.DATETIME:
        return new DateTime(in.readLong(), DateTimeZone.forID(in.readUTF()));
      case DataType.TUPLE:
        return TupleFactory.getInstance().newTupleNoCopy(readAll(in));
      case DataType.BAG:
        List<Tuple> tuples = new ArrayList<>();
        readAll(in).forEach(tuple -> tuples.add((Tuple) tuple));
        return new NonSpillableDataBag(tuples);
      case DataType.MAP:
      case DataType.INTERNALMAP:
        List<@Nullable Object> keys = readAll(in);
        Iterator<@Nullable Object> values = readAll(in).iterator();
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        keys.forEach(key -> map.put(key, values.next()));
        return map;
      default:
        return InterSedesFactory.getInterSedesInstance().readDatum(in);
    }
  }

  private static List<@Nullable Object> readAll(DataInput in) throws IOException {
    List<@Nullable Object> values = new ArrayList<>();
    while (in.readBoolean()) {
      values.add(read(in));
    }
    return values;
  }
}
