package corpus;

import java.io.IOException;
import org.apache.pig.EvalFunc;
import org.apache.pig.builtin.OutputSchema;
import org.apache.pig.data.BagFactory;
import org.apache.pig.data.DataBag;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;

/** Cuts a bag of ascending times into sessions wherever there is a pause. */
@OutputSchema("sessions:{(start:long, finish:long, clicks:int)}")
public final class Sessions extends EvalFunc<DataBag> {
  private final long longestPause;

  public Sessions(String longestPause) {
    this.longestPause = Long.parseLong(longestPause);
  }

  @Override
  public DataBag exec(Tuple input) throws IOException {
    DataBag sessions = BagFactory.getInstance().newDefaultBag();
    Tuple session = null;
    for (Tuple click : (DataBag) input.get(0)) {
      Long time = (Long) click.get(0);
      if (session == null || time - (Long) session.get(1) > longestPause) {
        session = TupleFactory.getInstance().newTuple(3);
        session.set(0, time);
        session.set(2, 0);
        sessions.add(session);
      }
      session.set(1, time);
      session.set(2, (Integer) session.get(2) + 1);
    }
    return sessions;
  }
}
