package pigiron.it.boundary;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.CompletableFuture;
import org.apache.pig.EvalFunc;
import org.apache.pig.data.Tuple;

/** A user's function that fails: at once, or if given true when its task is killed. */
public final class Stop extends EvalFunc<Tuple> {
  static volatile CompletableFuture<Boolean> called = new CompletableFuture<>();

  @Override
  public Tuple exec(Tuple waits) throws IOException {
    boolean isFirst = called.complete(true);
    try {
      Thread.sleep(isFirst && (Boolean) waits.get(0) ? Long.MAX_VALUE : 0);
    } catch (InterruptedException e) {
      throw new InterruptedIOException("killed");
    }
    throw new IOException("the user's function fails");
  }
}
