package pigiron.values;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.pig.data.DataByteArray;
import org.apache.pig.data.DataType;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;
import org.apache.pig.impl.util.StorageUtil;
import org.jspecify.annotations.Nullable;

/** How one of Pig's values is held in a native column. */
public enum ValueEncoding {
  BOOLEAN(Type.BOOLEAN, DataType.BOOLEAN),
  INT(Type.INT, DataType.INTEGER),
  LONG(Type.LONG, DataType.LONG),
  FLOAT(Type.FLOAT, DataType.FLOAT),
  DOUBLE(Type.DOUBLE, DataType.DOUBLE),
  CHARARRAY(Type.CHARARRAY, DataType.CHARARRAY),
  BYTEARRAY(Type.BYTEARRAY, DataType.BYTEARRAY),
  /** A value of any class. */
  OPAQUE(Type.BYTEARRAY, DataType.UNKNOWN),
  /** A value of any class as STORE writes it, which does not read back. */
  PRINTED(Type.BYTEARRAY, DataType.UNKNOWN),
  /**
   * A value of any class as a key that sorts, and is equal, as the value is. It does not read back.
   */
  SORTABLE(Type.BYTEARRAY, DataType.UNKNOWN),
  /** The same, but equal only to a value that also prints the same, as in Pig's replicated join. */
  SORTABLE_AS_PRINTED(Type.BYTEARRAY, DataType.UNKNOWN),
  /** A whole row without a schema, whose fields are bytearrays. */
  BYTEARRAYS(Type.BYTEARRAY, DataType.UNKNOWN),
  /** A whole row whose fields are opaque. */
  OPAQUES(Type.BYTEARRAY, DataType.UNKNOWN),
  /** A whole row whose fields are printed. */
  PRINTEDS(Type.BYTEARRAY, DataType.UNKNOWN);

  public final Type type;

  /** Pig's name for the type, if the engine can compute with it. */
  public final byte pigType;

  ValueEncoding(Type type, byte pigType) {
    this.type = type;
    this.pigType = pigType;
  }

  /** The encoding for values that are known to be of Pig's type. */
  public static ValueEncoding of(byte pigType) {
    return Arrays.stream(values())
        .filter(encoding -> encoding.pigType == pigType)
        .findFirst()
        .orElse(OPAQUE);
  }

  public boolean isNative() {
    return pigType != DataType.UNKNOWN;
  }

  public boolean isRow() {
    return compareTo(BYTEARRAYS) >= 0;
  }

  /** The encoding of a row's fields. */
  public ValueEncoding item() {
    return this == BYTEARRAYS ? BYTEARRAY : this == OPAQUES ? OPAQUE : PRINTED;
  }

  private boolean isNumber() {
    return compareTo(CHARARRAY) < 0;
  }

  public @Nullable Object read(RowReader in) throws IOException {
    if (isNumber()) {
      return in.hasNumber() ? box(in.number()) : null;
    }
    int length = in.length();
    if (length < 0) {
      return null;
    } else if (this == CHARARRAY) {
      return Chararrays.decode(in.bytes, in.skip(length), length);
    } else if (this == OPAQUE) {
      return Opaque.decode(in.bytes, in.skip(length), length);
    } else if (!isRow()) {
      return new DataByteArray(in.bytes, in.skip(length), in.skip(0));
    }
    List<@Nullable Object> fields = new ArrayList<>();
    for (int end = in.skip(0) + length; in.skip(0) < end; ) {
      fields.add(item().read(in));
    }
    return TupleFactory.getInstance().newTupleNoCopy(fields);
  }

  private Object box(long bits) {
    switch (this) {
      case BOOLEAN:
        return bits != 0;
      case INT:
        return (int) bits;
      case LONG:
        return bits;
      case FLOAT:
        return (float) Double.longBitsToDouble(bits);
      default:
        return Double.longBitsToDouble(bits);
    }
  }

  public void write(@Nullable Object value, RowWriter out) throws IOException {
    try {
      if (value == null && isNumber()) {
        out.nullNumber();
      } else if (value == null) {
        out.nullText();
      } else if (isNumber()) {
        out.number(bits(value));
      } else {
        int start = out.startText();
        writeText(value, out);
        out.endText(start);
      }
    } catch (ClassCastException e) {
      throw new IOException(
          String.format(
              "a field that the schema calls %s holds the %s %s. Mend the schema of the UDF or"
                  + " loader that made it",
              DataType.findTypeName(pigType), DataType.findTypeName(value), value),
          e);
    }
  }

  /** A boolean or a number as the engine holds it. */
  public long bits(Object value) {
    switch (this) {
      case BOOLEAN:
        return (Boolean) value ? 1 : 0;
      case INT:
        return (Integer) value;
      case LONG:
        return (Long) value;
      case FLOAT:
        return Double.doubleToRawLongBits((Float) value);
      default:
        return Double.doubleToRawLongBits((Double) value);
    }
  }

  private void writeText(Object value, RowWriter out) throws IOException {
    if (this == CHARARRAY) {
      out.write(Chararrays.encode((String) value));
    } else if (this == BYTEARRAY) {
      out.write(((DataByteArray) value).get());
    } else if (this == OPAQUE) {
      Opaque.encode(value, out);
    } else if (this == SORTABLE) {
      Opaque.encodeSortable(value, out);
    } else if (this == SORTABLE_AS_PRINTED) {
      Opaque.encodeSortable(value, out);
      StorageUtil.putField(out, value);
    } else if (this == PRINTED) {
      StorageUtil.putField(out, value);
    } else {
      for (Object field : ((Tuple) value).getAll()) {
        item().write(field, out);
      }
    }
  }
}
