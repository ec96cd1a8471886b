package pigiron.plan;

/** The types that have a native form, in the engine's order. */
public enum Type {
  BOOLEAN,
  INT,
  LONG,
  FLOAT,
  DOUBLE,
  CHARARRAY,
  BYTEARRAY
}
