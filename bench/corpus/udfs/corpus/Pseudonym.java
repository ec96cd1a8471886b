package corpus;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.UUID;
import org.apache.pig.EvalFunc;
import org.apache.pig.data.Tuple;

/** A stable UUID in place of a name. */
public final class Pseudonym extends EvalFunc<String> {
  @Override
  public String exec(Tuple input) throws IOException {
    return UUID.nameUUIDFromBytes(((String) input.get(0)).getBytes(UTF_8)).toString();
  }
}
