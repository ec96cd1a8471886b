package corpus;

import java.io.IOException;
import org.apache.pig.EvalFunc;
import org.apache.pig.data.Tuple;

/** Takes a common English ending off a word. */
public final class Stem extends EvalFunc<String> {
  private static final String[] ENDINGS = {"ing", "less", "es", "s", "e"};

  @Override
  public String exec(Tuple input) throws IOException {
    String word = (String) input.get(0);
    for (String ending : ENDINGS) {
      if (word.endsWith(ending)) {
        return word.substring(0, word.length() - ending.length());
      }
    }
    return word;
  }
}
