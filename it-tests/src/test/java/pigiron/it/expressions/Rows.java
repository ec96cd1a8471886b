package pigiron.it.expressions;

import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import pigiron.it.random.Dice;

/** Random rows with two columns of each simple type. */
final class Rows {
  static final String SCHEMA =
      "i:int, j:int, l:long, m:long, f:float, g:float, d:double, e:double, p:boolean, q:boolean,"
          + " s:chararray, t:chararray, n:chararray, u, v";

  /** Turns marks in s and t into what a file of lines cannot hold: line ends and empty text. */
  static final String UNMARKED = "i .. q, " + unmarked("s") + ", " + unmarked("t") + ", n, u, v";

  private static final String[] PLAIN_TEXT = {"a", "b", "ab", "A", "B", "1", " ", "é", "Ж", "日"};

  private static final String[] AWKWARD_TEXT =
      split(
          "a;b;ab;A;B;a;b;1;_; ; ;"
              + "\t;.;-;\";\\;$;~;`;=;\u0001;é;É;ß;ẞ;İ;ı;i;I;ſ;K;k;Σ;ς;σ;µ;ÿ;ǆ;ა;Ж;日;😀;𐐀;"
              + "𐐨;ﬁ;\uE000;\uFFFD;\u0085;\u2028;\u00A0;\u0301");

  private static final String[] INTS = split("0;1;-1;2;-2;2147483647;-2147483648;65536;16777217");

  private static final String[] LONGS =
      split("0;1;-1;9223372036854775807;-9223372036854775808;2147483648;9007199254740993");

  private static final String[] REALS =
      split(
          "0.0;-0.0;NaN;Infinity;-Infinity;1.0;-1.0;0.5;-0.5;2.5;-2.5;0.49999999999999994;0.49999997;"
              + "4503599627370497;8388609;2147483647.5;-2147483649;1e19;3.4028235E38;1e308;4.9E-324;"
              + "1.4E-45;1.0E7;0.001;9.999E-4");

  private static final String[] NEARLY_NUMBERS =
      split(
          "x;-;+1;01;-0;1.;.5;.;1.9;1e3;1E400; 1;1 ;1L;1f;1d;0x10;0x1p3;1,5;1.2.3;--1;١;true;FALSE;"
              + "True ;nan;inf;2147483648;-2147483649;9223372036854775808");

  private final Dice dice = new Dice(Dice.FIRST_SEED);
  private final boolean awkward;

  private Rows(boolean awkward) {
    this.awkward = awkward;
  }

  /** Nulls, extremes, malformed numbers and the characters on which Java and Rust differ. */
  static List<String> awkward(int count) {
    return Stream.generate(new Rows(true)::row).limit(count).collect(toList());
  }

  /** Small positive numbers and ordinary text of four characters or more, not all of it ASCII. */
  static List<String> plain(int count) {
    return Stream.generate(new Rows(false)::row).limit(count).collect(toList());
  }

  private String row() {
    return String.join(
        ";",
        two(() -> integer(INTS, dice.bits() >> 32)),
        two(() -> integer(LONGS, dice.bits())),
        two(() -> real(Float.toString(Float.intBitsToFloat((int) dice.bits())))),
        two(() -> real(Double.toString(Double.longBitsToDouble(dice.bits())))),
        two(() -> dice.pick("true", "false")),
        two(this::text),
        orNull(numeral()),
        two(this::numeral));
  }

  /** Now and then the same value twice, or the same but for case. */
  private String two(Supplier<String> value) {
    String first = value.get();
    String second = dice.percent(85) ? value.get() : dice.pick(first, first.replace('a', 'A'));
    return orNull(first) + ";" + orNull(second);
  }

  private String orNull(String value) {
    return awkward && dice.percent(8) ? "" : value;
  }

  private String integer(String[] edges, long any) {
    if (!awkward) {
      return Integer.toString(dice.between(1, 3));
    }
    return dice.pick(dice.pick(edges), Long.toString(any), "" + dice.below(8), "" + dice.below(4));
  }

  private String real(String any) {
    if (!awkward) {
      return Double.toString(dice.between(1, 400) / 4.0);
    }
    return dice.pick(dice.pick(REALS), dice.pick(REALS), any, "" + dice.between(-999, 999) / 100.0);
  }

  private String numeral() {
    String whole = integer(LONGS, dice.bits() >> 32);
    return awkward ? dice.pick(whole, real(whole + ".5"), dice.pick(NEARLY_NUMBERS)) : whole;
  }

  private String text() {
    StringBuilder text = new StringBuilder();
    for (int left = awkward ? dice.between(1, dice.pick(1, 3, 8)) : 5; left > 0; left--) {
      text.append(dice.pick(awkward && dice.percent(70) ? AWKWARD_TEXT : PLAIN_TEXT));
    }
    return text.toString();
  }

  private static String unmarked(String column) {
    return "REPLACE(REPLACE(REPLACE("
        + column
        + ", '~', '\\n'), '`', '\\r'), '=', '') AS "
        + column;
  }

  private static String[] split(String values) {
    return values.split(";", -1);
  }
}
