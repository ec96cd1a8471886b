package pigiron.it.expressions;

import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import pigiron.it.random.Dice;

/** Regular expressions on both sides of the edge of what Rust takes on. */
final class RandomPatterns {
  private static final String[] ATOMS =
      words("a b a b A ab . . é - \" & # \\. \\d \\w \\W \\s \\S \\n \\t \\\\ ^ $ \\b \\B \\p{L}");
  private static final String[] MEMBERS = words("a b A-a a-c é - & ^ . \" \\] \\w \\S \\n [b] &&");
  private static final String[] REPEATS = words("* + ? * + ? {2} {1,2} {0,2} {2,} *? +? ?? *+");

  private final Dice dice = new Dice(Dice.FIRST_SEED);

  /** A pattern that Java accepts, as a Pig literal. */
  String next() {
    while (true) {
      String pattern = (dice.percent(12) ? "(?i)" : "") + alternatives(0);
      if (pattern.length() <= 24 && isValid(pattern)) {
        // Pig would take a dollar sign for a parameter.
        return "'" + pattern.replace("\\", "\\\\").replace("$", "\\$") + "'";
      }
    }
  }

  private static boolean isValid(String pattern) {
    try {
      // JDKs differ on an empty intersection, and some fail only once they match it.
      return !Pattern.compile(pattern).pattern().contains("&&]");
    } catch (PatternSyntaxException e) {
      return false;
    }
  }

  private String alternatives(int depth) {
    String first = dice.percent(4) ? "" : sequence(depth);
    return dice.percent(25) ? first + "|" + alternatives(depth) : first;
  }

  private String sequence(int depth) {
    String first = atom(depth) + (dice.percent(40) ? dice.pick(REPEATS) : "");
    return dice.percent(50) ? first + sequence(depth) : first;
  }

  private String atom(int depth) {
    if (depth < 2 && dice.percent(25)) {
      return dice.pick("(", "(", "(?:") + alternatives(depth + 1) + ")";
    }
    if (dice.percent(20)) {
      return dice.pick("[", "[", "[^") + dice.pick(MEMBERS) + dice.pick(MEMBERS) + "]";
    }
    return dice.pick(ATOMS);
  }

  private static String[] words(String text) {
    return text.split(" ", -1);
  }
}
