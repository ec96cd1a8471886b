package corpus;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.pig.EvalFunc;
import org.apache.pig.builtin.OutputSchema;
import org.apache.pig.data.Tuple;

/** The query parameters of a URL. */
@OutputSchema("parameters:map[chararray]")
public final class Parameters extends EvalFunc<Map<String, Object>> {
  @Override
  public Map<String, Object> exec(Tuple input) throws IOException {
    String url = (String) input.get(0);
    Map<String, Object> parameters = new HashMap<>();
    for (String pair : url.substring(url.indexOf('?') + 1).split("&", -1)) {
      int equals = pair.indexOf('=');
      if (equals > 0) {
        parameters.put(pair.substring(0, equals), pair.substring(equals + 1));
      }
    }
    return parameters;
  }
}
