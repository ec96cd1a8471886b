package pigiron.runtime;

import java.io.IOException;
import java.util.function.Function;
import org.apache.pig.Algebraic;
import org.apache.pig.EvalFunc;
import org.apache.pig.builtin.COUNT;
import org.apache.pig.data.BagFactory;
import org.apache.pig.data.DataBag;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;
import org.apache.pig.impl.PigContext;

/**
 * One of Pig's algebraic functions, over a column that holds its own partial results. The
 * constructors without an argument are for Pig, which makes each stage once to learn its type.
 */
public final class OverPartials extends EvalFunc<Object> implements Algebraic {
  private final Final last;

  public OverPartials(String aggregate) {
    last = new Final(aggregate);
  }

  @SuppressWarnings("unchecked")
  static <T> EvalFunc<T> stage(String aggregate, Function<Algebraic, String> which) {
    Algebraic function = (Algebraic) PigContext.instantiateFuncFromSpec(aggregate);
    return (EvalFunc<T>) PigContext.instantiateFuncFromSpec(which.apply(function));
  }

  @Override
  public Object exec(Tuple input) throws IOException {
    DataBag partials = BagFactory.getInstance().newDefaultBag();
    for (Tuple row : (DataBag) input.get(0)) {
      partials.add((Tuple) row.get(0));
    }
    return last.exec(TupleFactory.getInstance().newTuple(partials));
  }

  @Override
  public String getInitial() {
    return Initial.class.getName();
  }

  @Override
  public String getIntermed() {
    return Intermediate.class.getName();
  }

  @Override
  public String getFinal() {
    return Final.class.getName();
  }

  /** Takes the partial result out of its bag. */
  public static final class Initial extends EvalFunc<Tuple> {
    public Initial() {}

    public Initial(String aggregate) {}

    @Override
    public Tuple exec(Tuple input) throws IOException {
      return (Tuple) ((DataBag) input.get(0)).iterator().next().get(0);
    }
  }

  /** The function's own. */
  public static final class Intermediate extends EvalFunc<Tuple> {
    private final EvalFunc<Tuple> own;

    public Intermediate() {
      this(COUNT.class.getName());
    }

    public Intermediate(String aggregate) {
      own = stage(aggregate, Algebraic::getIntermed);
    }

    @Override
    public Tuple exec(Tuple input) throws IOException {
      return own.exec(input);
    }
  }

  /** The function's own. */
  public static final class Final extends EvalFunc<Object> {
    private final EvalFunc<Object> own;

    public Final() {
      this(COUNT.class.getName());
    }

    public Final(String aggregate) {
      own = stage(aggregate, Algebraic::getFinal);
    }

    @Override
    public Object exec(Tuple input) throws IOException {
      return own.exec(input);
    }
  }
}
