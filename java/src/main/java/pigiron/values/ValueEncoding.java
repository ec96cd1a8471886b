package pigiron.values;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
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
  /** A value of any class; see {@link Datums}. */
  DATUM(Type.DATUM, DataType.UNKNOWN),
  /** A value of any class as STORE writes it, which does not read back. */
  PRINTED(Type.BYTEARRAY, DataType.UNKNOWN),
  /** A whole row of any width, as the datum of a tuple. */
  ROW(Type.DATUM, DataType.UNKNOWN),
  /** A whole row without a schema, as a list of bytearrays. */
  BYTEARRAYS(Type.BYTEARRAY, DataType.UNKNOWN),
  /** A whole row as a list of printed fields. */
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
        .orElse(DATUM);
  }

  public boolean isSimple() {
    return pigType != DataType.UNKNOWN;
  }

  public boolean isRow() {
    return compareTo(ROW) >= 0;
  }

  /** The encoding of a list's items. */
  private ValueEncoding item() {
    return this == BYTEARRAYS ? BYTEARRAY : PRINTED;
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
    } else if (type == Type.DATUM) {
      return in.datum(length);
    } else if (!isRow()) {
      return new DataByteArray(in.bytes, in.skip(length), in.skip(0));
    }
    List<@Nullable Object> fields = new ArrayList<>();
    for (int end = in.skip(0) + length; in.skip(0) < end; ) {
      fields.add(item().read(in));
    }
    return TupleFactory.getInstance().newTupleNoCopy(fields);
  }

  /** Reads one row, with a field for each column unless its one column holds it whole. */
  public static Tuple readRow(ValueEncoding[] columns, RowReader in) throws IOException {
    if (columns.length == 1 && columns[0].isRow()) {
      return (Tuple) Objects.requireNonNull(columns[0].read(in));
    }
    List<@Nullable Object> fields = new ArrayList<>(columns.length);
    for (ValueEncoding column : columns) {
      fields.add(column.read(in));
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
    } else if (type == Type.DATUM) {
      Datums.write(value, out);
    } else if (this == PRINTED) {
      StorageUtil.putField(out, value);
    } else {
      for (Object field : ((Tuple) value).getAll()) {
        item().write(field, out);
      }
    }
  }
}
