package corpus;

import java.io.IOException;
import org.apache.pig.EvalFunc;
import org.apache.pig.data.Tuple;

/** Names the browser in a User-Agent header. */
public final class Browser extends EvalFunc<String> {
  // Chrome also calls itself Safari, so the order matters.
  private static final String[] NAMES = {"Firefox", "Chrome", "Safari"};

  @Override
  public String exec(Tuple input) throws IOException {
    String agent = (String) input.get(0);
    for (String name : NAMES) {
      if (agent != null && agent.contains(name)) {
        return name;
      }
    }
    return "other";
  }
}
