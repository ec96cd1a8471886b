package pigiron.it.groups;

import static java.nio.charset.StandardCharsets.UTF_8;
import static pigiron.it.joins.Tables.rows;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pigiron.it.harness.Platform;
import pigiron.it.harness.Script;
import pigiron.it.random.Dice;

/**
 * Scripts over {@code a}, a table with a column of each simple type. All but {@code id}, the row's
 * number, have nulls and repeats. An alias that starts with "out" is stored under its own name.
 *
 * <p>Stock is deterministic on these values: every sum of them is exact, and there is no NaN, no
 * -0.0, and no number or instant with two spellings.
 */
public final class Table {
  public static final int ROWS = 600;

  /** The names of the columns, but for {@code id}. */
  public static final String COLUMNS = "i l f d b s u bi bd t";

  private static final String LOAD =
      "a = LOAD '$in/a' USING PigStorage() AS (i:int, l:long, f:float, d:double, b:boolean,"
          + " s:chararray, u, bi:biginteger, bd:bigdecimal, t:datetime, id:int);";

  private static final Pattern OUTPUT = Pattern.compile("^(out\\w*) =");

  /** Pig writes a text's length before it, and in more bytes from 128 on. */
  private static final String[] TEXTS = {
    "b",
    "a",
    "B",
    "ab",
    "aa",
    "a ",
    "z",
    "é",
    "日本",
    "😀",
    "10",
    "9",
    "prefix of a text",
    "prefix of a text that is longer",
    String.format("%0200d", 1),
    String.format("%0300d", 0)
  };

  /** Pig writes a number in a tuple in 0, 1, 2, 4 or 8 bytes. */
  private static final long[] NUMBERS = {
    0,
    1,
    -1,
    2,
    -2,
    127,
    128,
    -128,
    -129,
    255,
    256,
    32_767,
    32_768,
    -32_769,
    1_000_000,
    Integer.MAX_VALUE,
    Integer.MIN_VALUE,
    1L << 32,
    -(1L << 40),
    (1L << 40) + 1
  };

  private Table() {}

  /** All the outputs come from one LOAD. On MapReduce stock then merges their shuffles. */
  public static Script together(String... lines) {
    return storing(false, lines);
  }

  /** Each output has a LOAD of its own, so that stock gives it a shuffle of its own. */
  public static Script separately(String... lines) {
    return storing(true, lines);
  }

  /** The line once for each of the names, which stand where it has a {@code #}. */
  public static String[] forEach(String names, String line) {
    return Pattern.compile(" ")
        .splitAsStream(names)
        .map(name -> line.replace("#", name))
        .toArray(String[]::new);
  }

  /** A split size that makes this many splits, none longer than those before it. */
  public static int bytesPerSplit(int splits) {
    return text().getBytes(UTF_8).length / splits + 1;
  }

  private static Script storing(boolean loadsAgain, String... lines) {
    List<String> all = new ArrayList<>();
    // Otherwise Tez takes the number of parts from estimates and from sizes at run time.
    if (Platform.isTez()) {
      all.add("SET default_parallel 1;");
    }
    boolean needsLoad = true;
    for (String line : lines) {
      if (needsLoad) {
        all.add(LOAD);
      }
      all.add(line);
      Matcher output = OUTPUT.matcher(line);
      boolean isOutput = output.find();
      if (isOutput) {
        all.add(String.format("STORE %1$s INTO '$out/%1$s' USING PigStorage();", output.group(1)));
      }
      needsLoad = isOutput && loadsAgain;
    }
    return Script.script(all.toArray(new String[0])).file("a", text());
  }

  private static String text() {
    Dice dice = new Dice(1);
    return rows(ROWS, id -> row(dice, id));
  }

  /** Where {@code i} is 128, all else is null. */
  private static String row(Dice dice, int id) {
    int key = (int) NUMBERS[dice.below(NUMBERS.length - 3)];
    Object[] values = {
      key,
      NUMBERS[dice.below(NUMBERS.length)],
      dice.between(-8, 8) / 4.0f,
      dice.between(-8, 8) * 12_345_678.125 + 0.0,
      dice.percent(50),
      dice.pick(TEXTS),
      dice.pick("1", "01", "1.0", "-3", "10", "9", "2.5", "1e2", "-0.25"),
      dice.pick("", "-") + dice.pick("1", "70", "300", "123456789012345678901234567890"),
      dice.pick("", "-") + dice.pick("0.5", "7.25", "300", "1234567890123456789012.000000001"),
      dice.pick("1969", "1970", "2024") + "-0" + dice.between(1, 3) + "-01T00:00:00.001Z"
    };
    StringBuilder row = new StringBuilder();
    for (int column = 0; column < values.length; column++) {
      boolean isNull = dice.percent(10) || (key == 128 && column > 0);
      row.append(isNull ? "" : values[column]).append('\t');
    }
    return row.append(id).toString();
  }
}
