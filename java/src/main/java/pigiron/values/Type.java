package pigiron.values;

/** The types that have a native form, under the engine's names. */
public enum Type {
  BOOLEAN,
  INT,
  LONG,
  FLOAT,
  DOUBLE,
  CHARARRAY,
  BYTEARRAY
}
