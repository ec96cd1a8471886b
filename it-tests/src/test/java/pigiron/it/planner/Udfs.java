package pigiron.it.planner;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.pig.EvalFunc;
import org.apache.pig.data.BagFactory;
import org.apache.pig.data.DataBag;
import org.apache.pig.data.DataType;
import org.apache.pig.data.SingleTupleBag;
import org.apache.pig.data.Tuple;
import org.apache.pig.impl.logicalLayer.schema.Schema;
import org.apache.pig.impl.util.Utils;
import org.jspecify.annotations.Nullable;

/** Functions as users write them. */
public final class Udfs {
  /** Defines each by its simple name. A bare dollar sign would be a parameter. */
  static final String DEFINED =
      Stream.of(Twice.class, Liar.class, TooWide.class, Serial.class, Width.class, AtTheEnd.class)
          .map(udf -> "DEFINE " + udf.getSimpleName() + " " + udf.getName() + ";")
          .collect(Collectors.joining(" "))
          .replace("$", "\\$");

  private Udfs() {}

  /** Doubles an int. */
  public static class Twice extends EvalFunc<Integer> {
    @Override
    public @Nullable Integer exec(Tuple input) throws IOException {
      return input.get(0) == null ? null : (Integer) (2 * (Integer) input.get(0));
    }
  }

  /** Declares an int, and gives text for odd numbers. */
  public static class Liar extends EvalFunc<Object> {
    @Override
    public Object exec(Tuple input) throws IOException {
      int number = (Integer) input.get(0);
      return number % 2 == 0 ? number : "odd " + number;
    }

    @Override
    public Schema outputSchema(Schema input) {
      return new Schema(new Schema.FieldSchema("lie", DataType.INTEGER));
    }
  }

  /** Declares a bag of one column, and gives one of all its arguments. */
  public static class TooWide extends EvalFunc<DataBag> {
    @Override
    public DataBag exec(Tuple input) {
      return new SingleTupleBag(input);
    }

    @Override
    public Schema outputSchema(Schema input) {
      try {
        return Utils.getSchemaFromString("rows:{(only:int)}");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** Numbers the rows that it is shown. */
  public static class Serial extends EvalFunc<Integer> {
    private int calls;

    @Override
    public Integer exec(Tuple input) {
      return ++calls;
    }
  }

  /** Called without arguments it is given the whole row, so its FOREACH stays with Pig. */
  public static class Width extends EvalFunc<Integer> {
    @Override
    public Integer exec(Tuple input) {
      return input.size();
    }
  }

  /** Holds its rows back until the input ends. */
  public static class AtTheEnd extends EvalFunc<DataBag> {
    private final DataBag held = BagFactory.getInstance().newDefaultBag();
    private boolean hasEnded;

    @Override
    public DataBag exec(Tuple input) {
      if (hasEnded) {
        return held;
      }
      held.add(input);
      return BagFactory.getInstance().newDefaultBag();
    }

    @Override
    public boolean needEndOfAllInputProcessing() {
      return true;
    }

    @Override
    public void setEndOfAllInput(boolean hasEnded) {
      this.hasEnded = hasEnded;
    }
  }
}
