package pigiron.values;

/** The types of the engine's columns. */
public enum Type {
  BOOLEAN,
  INT,
  LONG,
  FLOAT,
  DOUBLE,
  CHARARRAY,
  BYTEARRAY,
  DATUM
}
