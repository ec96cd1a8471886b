package pigiron.it.random;

/** What the generator knows of a column. */
final class Column {
  /**
   * The values that a column draws on. Two columns of one kind, other than PAYLOAD, can be joined.
   */
  enum Kind {
    NUMBER,
    WORD,
    PAYLOAD
  }

  static final String UNTYPED = "bytearray";
  static final String TEXT = "chararray";

  final Kind kind;
  final String type;

  Column(Kind kind, String type) {
    this.kind = kind;
    this.type = type;
  }

  boolean isUntyped() {
    return type.equals(UNTYPED);
  }
}
