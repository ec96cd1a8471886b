package pigiron.translate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.pig.ResourceSchema.ResourceFieldSchema;
import org.apache.pig.data.DataBag;
import org.apache.pig.data.DataType;
import org.apache.pig.data.Tuple;
import org.jspecify.annotations.Nullable;

/**
 * What is certain of a value. Pig checks no value against its schema, so this follows from how the
 * value was made.
 */
final class Shape {
  /** Nothing is certain. */
  static final Shape ANY = of(DataType.UNKNOWN);

  static final Shape NULL = of(DataType.NULL);
  static final Shape CHARARRAY = of(DataType.CHARARRAY);
  static final Shape BYTEARRAY = of(DataType.BYTEARRAY);

  final byte type;

  /** A tuple's fields, if their number is known. */
  private final @Nullable List<Shape> fields;

  /**
   * Each field of any other tuple, each tuple of a bag or each value of a map; null for anything.
   */
  private final @Nullable Shape item;

  final boolean mayBeNull;

  /** Whether stock's shuffle has already done to the value whatever it does. */
  private final boolean isShuffled;

  private Shape(
      byte type,
      @Nullable List<Shape> fields,
      @Nullable Shape item,
      boolean mayBeNull,
      boolean isShuffled) {
    this.type = type;
    this.fields = fields;
    this.item = item;
    this.mayBeNull = mayBeNull;
    this.isShuffled = isShuffled;
  }

  /** Of this type, with anything inside. */
  static Shape of(byte type) {
    return new Shape(type, null, null, true, false);
  }

  /** A tuple that is never null. */
  static Shape tuple(List<Shape> fields) {
    return new Shape(DataType.TUPLE, fields, null, false, false);
  }

  /** A tuple of any width, a bag or a map, which is never null. */
  static Shape holding(byte type, Shape item) {
    return new Shape(type, null, item, false, false);
  }

  /** A bag, which may be null, of tuples with one field. */
  static Shape singles(Shape field) {
    return holding(DataType.BAG, tuple(Collections.singletonList(field))).orNull();
  }

  /** What the converter of text makes of a bytearray under this schema. */
  static Shape ofText(ResourceFieldSchema schema) {
    List<Shape> inner =
        Arrays.stream(inner(schema)).map(Shape::ofText).collect(Collectors.toList());
    switch (schema.getType()) {
      case DataType.TUPLE:
        return (inner.isEmpty() ? holding(DataType.TUPLE, BYTEARRAY) : tuple(inner)).orNull();
      case DataType.BAG:
        return holding(DataType.BAG, inner.isEmpty() ? ANY : inner.get(0).neverNull()).orNull();
      case DataType.MAP:
        return holding(DataType.MAP, inner.isEmpty() ? BYTEARRAY : inner.get(0)).orNull();
      default:
        return of(schema.getType());
    }
  }

  static ResourceFieldSchema[] inner(ResourceFieldSchema schema) {
    return schema.getSchema() == null ? new ResourceFieldSchema[0] : schema.getSchema().getFields();
  }

  static Shape ofConstant(@Nullable Object value) {
    List<Shape> inner = new ArrayList<>();
    if (value instanceof Tuple) {
      ((Tuple) value).getAll().forEach(field -> inner.add(ofConstant(field)));
      return tuple(inner);
    } else if (value instanceof DataBag) {
      ((DataBag) value).forEach(tuple -> inner.add(ofConstant(tuple)));
      return holding(DataType.BAG, anyOf(inner));
    }
    return of(DataType.findType(value));
  }

  /** What is certain of a value that has one of these shapes. */
  static Shape anyOf(List<Shape> shapes) {
    return shapes.stream().reduce(Shape::or).orElse(NULL.neverNull());
  }

  Shape or(Shape other) {
    if (type == DataType.NULL || other.type == DataType.NULL) {
      Shape value = type == DataType.NULL ? other : this;
      return mayBeNull || other.mayBeNull ? value.orNull() : value;
    } else if (type != other.type) {
      return ANY;
    }
    List<Shape> both = null;
    if (width() >= 0 && width() == other.width()) {
      both =
          IntStream.range(0, width())
              .mapToObj(i -> field(i).or(other.field(i)))
              .collect(Collectors.toList());
    }
    Shape items = both == null && DataType.isComplex(type) ? item().or(other.item()) : null;
    return new Shape(
        type, both, items, mayBeNull || other.mayBeNull, isShuffled && other.isShuffled);
  }

  /** A tuple with the fields of all these tuples. */
  static Shape concatenation(List<Shape> tuples) {
    List<Shape> fields = new ArrayList<>();
    for (Shape tuple : tuples) {
      if (tuple.width() < 0) {
        return holding(
            DataType.TUPLE, anyOf(tuples.stream().map(Shape::item).collect(Collectors.toList())));
      }
      IntStream.range(0, tuple.width()).forEach(i -> fields.add(tuple.field(i)));
    }
    return tuple(fields);
  }

  Shape orNull() {
    return new Shape(type, fields, item, true, isShuffled);
  }

  Shape neverNull() {
    return new Shape(type, fields, item, false, isShuffled);
  }

  Shape shuffled() {
    return new Shape(type, fields, item, mayBeNull, true);
  }

  /** A tuple's number of fields, or -1 if that is not known. */
  int width() {
    return fields == null ? -1 : fields.size();
  }

  Shape field(int index) {
    Shape field =
        fields == null ? item().orNull() : index < fields.size() ? inside(fields.get(index)) : NULL;
    return mayBeNull ? field.orNull() : field;
  }

  /** Any one of the values inside. */
  Shape item() {
    return inside(fields != null ? anyOf(fields) : item == null ? ANY : item);
  }

  private Shape inside(Shape inner) {
    return isShuffled ? inner.shuffled() : inner;
  }

  /**
   * Stock's shuffle reduces a datetime's zone to an offset, and rebuilds a map in another order.
   */
  boolean mayChangeInShuffle() {
    if (type == DataType.TUPLE || type == DataType.BAG) {
      return fields == null
          ? item().mayChangeInShuffle()
          : !isShuffled && fields.stream().anyMatch(Shape::mayChangeInShuffle);
    }
    return !isShuffled
        && (type == DataType.UNKNOWN || type == DataType.MAP || type == DataType.DATETIME);
  }

  /** Whether a cast to this schema is sure to leave the value as it is. */
  boolean conformsTo(ResourceFieldSchema schema) {
    ResourceFieldSchema[] inner = inner(schema);
    if (type != schema.getType() || inner.length == 0) {
      return type == DataType.NULL || (type == schema.getType() && type != DataType.BIGINTEGER);
    }
    return type == DataType.TUPLE
        ? width() == inner.length
            && IntStream.range(0, inner.length).allMatch(i -> field(i).conformsTo(inner[i]))
        : item().conformsTo(inner[0]);
  }
}
