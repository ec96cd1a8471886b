package pigiron.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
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
import org.jspecify.annotations.Nullable;

/**
 * Any of Pig's values as bytes that say what they are. {@code rust/columns/src/datum.rs} gives the
 * format. A datetime keeps its zone's name and a map its order, which Pig's own format would lose.
 */
@SuppressWarnings("ByteBufferBackingArray") // Each buffer here wraps a whole array.
public final class Datums {
  static final byte RUN = 121;

  /** A value that only the JVM can read: one that Pig can serialise, or a ticket for any other. */
  private static final byte FOREIGN = DataType.GENERIC_WRITABLECOMPARABLE;

  private static final byte HELD = 126;

  /** With more bytes than this, a bag's tuples go to a file. */
  private static final int RUN_BYTES = 4 << 20;

  private Datums() {}

  /** The datum of a constant. */
  public static byte[] of(Object value) throws IOException {
    RowWriter out = new RowWriter();
    write(value, out);
    return out.cut(RowReader.HEADER);
  }

  static void write(@Nullable Object value, RowWriter out) throws IOException {
    byte type = DataType.findType(value);
    if (value == null) {
      out.write(type);
    } else if (type == DataType.BOOLEAN) {
      out.room(2).put(type).put((byte) ((Boolean) value ? 1 : 0));
    } else if (type == DataType.INTEGER) {
      out.room(5).put(type).putInt((Integer) value);
    } else if (type == DataType.LONG) {
      out.room(9).put(type).putLong((Long) value);
    } else if (type == DataType.FLOAT) {
      out.room(5).put(type).putInt(Float.floatToIntBits((Float) value));
    } else if (type == DataType.DOUBLE) {
      out.room(9).put(type).putLong(Double.doubleToLongBits((Double) value));
    } else {
      boolean isUsual = type >= DataType.DATETIME && type <= DataType.BAG;
      out.write(isUsual ? type : type == DataType.ERROR ? HELD : FOREIGN);
      int start = out.startText();
      writePayload(value, type, out);
      out.endText(start);
    }
  }

  private static void writePayload(Object value, byte type, RowWriter out) throws IOException {
    switch (type) {
      case DataType.CHARARRAY:
      case DataType.BIGINTEGER:
      case DataType.BIGDECIMAL:
        out.write(Chararrays.encode(value.toString()));
        break;
      case DataType.BYTEARRAY:
        out.write(((DataByteArray) value).get());
        break;
      case DataType.DATETIME:
        DateTime time = (DateTime) value;
        out.room(12).putLong(time.getMillis()).putInt(time.getZone().getOffset(time));
        out.write(Zones.name(time.getZone()).getBytes(UTF_8));
        break;
      case DataType.TUPLE:
        for (Object field : ((Tuple) value).getAll()) {
          write(field, out);
        }
        break;
      case DataType.BAG:
        writeTuples(
            value instanceof LargeBag ? ((LargeBag) value).afterRuns(out) : (DataBag) value, out);
        break;
      case DataType.MAP:
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
          write(entry.getKey(), out);
          write(entry.getValue(), out);
        }
        break;
      case DataType.ERROR:
        out.room(8).putLong(HeldObjects.hold(value));
        break;
      default:
        InterSedesFactory.getInterSedesInstance().writeDatum(new DataOutputStream(out), value);
    }
  }

  private static void writeTuples(Iterable<Tuple> tuples, RowWriter out) throws IOException {
    int start = out.size();
    long rows = 0;
    for (Tuple tuple : tuples) {
      write(tuple, out);
      rows++;
      if (out.size() - start > RUN_BYTES) {
        out.write(BagRuns.store(out.cut(start), rows));
        start = out.size();
        rows = 0;
      }
    }
  }

  static @Nullable Object read(ByteBuffer in) throws IOException {
    byte type = in.get();
    switch (type) {
      case DataType.NULL:
        return null;
      case DataType.BOOLEAN:
        return in.get() != 0;
      case DataType.INTEGER:
        return in.getInt();
      case DataType.LONG:
        return in.getLong();
      case DataType.FLOAT:
        return in.getFloat();
      case DataType.DOUBLE:
        return in.getDouble();
      default:
        int end = in.getInt() + in.position();
        Object value = readPayload(type, in, end);
        in.position(end);
        return value;
    }
  }

  private static @Nullable Object readPayload(byte type, ByteBuffer in, int end)
      throws IOException {
    switch (type) {
      case DataType.CHARARRAY:
        return text(in, end);
      case DataType.BIGINTEGER:
        return new BigInteger(text(in, end));
      case DataType.BIGDECIMAL:
        return new BigDecimal(text(in, end));
      case DataType.BYTEARRAY:
        return new DataByteArray(in.array(), in.position(), end);
      case DataType.DATETIME:
        return new DateTime(in.getLong(), Zones.of(in.getInt(), text(in, end)));
      case DataType.TUPLE:
        List<@Nullable Object> fields = new ArrayList<>();
        while (in.position() < end) {
          fields.add(read(in));
        }
        return TupleFactory.getInstance().newTupleNoCopy(fields);
      case DataType.BAG:
        return readBag(in, end);
      case DataType.MAP:
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        while (in.position() < end) {
          map.put(read(in), read(in));
        }
        return map;
      case RUN:
        return Arrays.copyOfRange(in.array(), in.position() - BagRuns.HEAD, end);
      case HELD:
        return HeldObjects.find(in.getLong());
      default:
        return InterSedesFactory.getInterSedesInstance()
            .readDatum(
                new DataInputStream(
                    new ByteArrayInputStream(in.array(), in.position(), end - in.position())));
    }
  }

  private static DataBag readBag(ByteBuffer in, int end) throws IOException {
    List<byte[]> runs = new ArrayList<>(0);
    while (in.position() < end && in.get(in.position()) == RUN) {
      runs.add((byte[]) read(in));
    }
    List<Tuple> tuples = new ArrayList<>();
    while (in.position() < end) {
      tuples.add((Tuple) read(in));
    }
    return runs.isEmpty() ? new NonSpillableDataBag(tuples) : new LargeBag(runs, tuples);
  }

  private static String text(ByteBuffer in, int end) {
    return Chararrays.decode(in.array(), in.position(), end - in.position());
  }
}
