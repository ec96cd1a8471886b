package pigiron.cli.compare;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.pig.EvalFunc;
import org.apache.pig.builtin.OutputSchema;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;

/**
 * Takes a row's text apart, so that rows that differ only in bag order or last digits meet. Its
 * shape has its bags sorted and its fractional numbers taken out; its magnitude is the sum of their
 * absolute values. The second argument says whether braces in the text may be bags.
 */
@OutputSchema("parts:(shape:chararray, magnitude:double, numbers:tuple())")
public final class Shape extends EvalFunc<Tuple> {
  /** A double as Java prints it, unless it is a part of a word or of a dotted name. */
  private static final Pattern NUMBER =
      Pattern.compile("(?<![\\w.])-?\\d++\\.\\d++(E-?\\d++)?+(?![\\w.])");

  @Override
  public Tuple exec(Tuple input) throws IOException {
    String text = (Boolean) input.get(1) ? sortBags((String) input.get(0)) : (String) input.get(0);
    Tuple numbers = TupleFactory.getInstance().newTuple();
    double magnitude = 0;
    for (Matcher number = NUMBER.matcher(text); number.find(); ) {
      numbers.append(number.group());
      magnitude += Math.abs(Double.parseDouble(number.group()));
    }
    return TupleFactory.getInstance().newTuple(Arrays.asList(blanked(text), magnitude, numbers));
  }

  private static String blanked(String text) {
    return NUMBER.matcher(text).replaceAll("0.0");
  }

  private static String sortBags(String text) {
    StringBuilder sorted = new StringBuilder();
    int done = 0;
    for (int open = text.indexOf("{("); open >= 0; open = text.indexOf("{(", done)) {
      List<String> tuples = new ArrayList<>();
      int close = split(text, open, tuples);
      if (close < 0) {
        break;
      }
      tuples.replaceAll(Shape::sortBags);
      tuples.sort(Comparator.comparing(Shape::blanked).thenComparing(Comparator.naturalOrder()));
      sorted.append(text, done, open + 1).append(String.join(",", tuples));
      done = close;
    }
    return sorted.append(text, done, text.length()).toString();
  }

  /** Collects the tuples of the bag at {@code open}, and returns where it closes, or else -1. */
  private static int split(String text, int open, List<String> tuples) {
    int depth = 0;
    int start = open + 1;
    for (int at = start; at < text.length(); at++) {
      char c = text.charAt(at);
      if (depth == 0 && (c == ',' || c == '}')) {
        tuples.add(text.substring(start, at));
        start = at + 1;
        if (c == '}') {
          return at;
        }
      } else if (c == '(' || c == ')') {
        depth += c == '(' ? 1 : -1;
      }
    }
    return -1;
  }
}
