package pigiron.it.joins;

import static pigiron.it.harness.Script.script;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import pigiron.it.harness.Script;

/** Three small tables with duplicate, null, unparsable and unmatched keys. */
public final class Tables {
  private static final Pattern OUTPUT = Pattern.compile("^(out\\w*) =");

  private Tables() {}

  /**
   * A script that may use {@code a(k:int, s:chararray, x:int)}, {@code b(k:int, s:chararray,
   * y:double)} and {@code c(k:long, z:chararray)}, whose files have the same names. An alias that
   * starts with "out" is stored in the directory of its name.
   */
  public static Script overTables(String... lines) {
    List<String> all = new ArrayList<>();
    all.add("a = LOAD '$in/a' USING PigStorage() AS (k:int, s:chararray, x:int);");
    all.add("b = LOAD '$in/b' USING PigStorage() AS (k:int, s:chararray, y:double);");
    all.add("c = LOAD '$in/c' USING PigStorage() AS (k:long, z:chararray);");
    for (String line : lines) {
      all.add(line);
      Matcher output = OUTPUT.matcher(line);
      if (output.find()) {
        all.add(String.format("STORE %1$s INTO '$out/%1$s' USING PigStorage();", output.group(1)));
      }
    }
    return script(all.toArray(new String[0]))
        .file("a", rows(60, i -> key(i, 20) + "\t" + word(i) + "\t" + i) + "x\tp\t60\n")
        .file("b", rows(30, i -> key(i + 5, 25) + "\t" + word(i) + "\t" + i / 4.0) + "-1\té\t\n")
        .file("c", rows(12, i -> key(2 * i, 16) + "\tz" + i))
        .allowingFewerWarnings();
  }

  /** A file with a line for each number from 0. */
  public static String rows(int count, IntFunction<String> line) {
    return IntStream.range(0, count)
        .mapToObj(i -> line.apply(i) + "\n")
        .collect(Collectors.joining());
  }

  private static String key(int row, int keys) {
    return row % 7 == 3 ? "" : String.valueOf(row % keys);
  }

  private static String word(int row) {
    return Arrays.asList("p", "é", "", "Q").get(row % 4);
  }
}
