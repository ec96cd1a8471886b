package pigiron.it.groups;

import java.io.IOException;
import org.apache.pig.Algebraic;
import org.apache.pig.EvalFunc;
import org.apache.pig.data.DataBag;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;

/** A user's Algebraic function of a bag of ints. It fails if it is not computed in pieces. */
public class SumOfSquares extends EvalFunc<Long> implements Algebraic {
  @Override
  public Long exec(Tuple input) throws IOException {
    throw new IOException("SumOfSquares was given a whole bag");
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

  private static long sum(Tuple input) throws IOException {
    long sum = 0;
    for (Tuple piece : (DataBag) input.get(0)) {
      sum += (Long) piece.get(0);
    }
    return sum;
  }

  /** Pig gives Initial a bag of one row, and users' functions count on that. */
  public static class Initial extends EvalFunc<Tuple> {
    @Override
    public Tuple exec(Tuple input) throws IOException {
      Integer value = (Integer) ((DataBag) input.get(0)).iterator().next().get(0);
      return TupleFactory.getInstance()
          .newTuple((Object) (value == null ? 0L : (long) value * value));
    }
  }

  /** Adds pieces into a piece. */
  public static class Intermediate extends EvalFunc<Tuple> {
    @Override
    public Tuple exec(Tuple input) throws IOException {
      return TupleFactory.getInstance().newTuple((Object) sum(input));
    }
  }

  /** Adds pieces into the result. */
  public static class Final extends EvalFunc<Long> {
    @Override
    public Long exec(Tuple input) throws IOException {
      return sum(input);
    }
  }
}
