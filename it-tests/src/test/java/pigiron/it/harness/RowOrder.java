package pigiron.it.harness;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.regex.Pattern;

/** How much of the order of its rows an output must share with the expected one. */
final class RowOrder {
  /** The same part files, byte for byte. */
  static final RowOrder EXACT = new RowOrder("\t");

  /** The same rows, in any order and in any part files. Without a key, all rows tie. */
  static final RowOrder ANY = new RowOrder("\t");

  private final Pattern delimiter;
  private final int[] keyColumns;

  private RowOrder(String delimiter, int... keyColumns) {
    this.delimiter = Pattern.compile(delimiter, Pattern.LITERAL);
    this.keyColumns = keyColumns;
  }

  /** The same rows in each part file, and the same sequence of keys. */
  static RowOrder byKey(String delimiter, int... columns) {
    if (columns.length == 0) {
      throw new IllegalArgumentException("Name the key's columns, counting from 0");
    }
    return new RowOrder(delimiter, columns);
  }

  boolean comparesParts() {
    return !equals(ANY);
  }

  /** Rearranges stored lines so that two lists are equal if they differ only as this allows. */
  List<String> normalised(List<String> lines) {
    return withTiesSorted(
        lines, lines.stream().map(line -> key(line, delimiter)).collect(toList()));
  }

  /** The same for DUMP's lines, such as {@code (1,a)}. No comma may lie in or before the key. */
  List<String> normalisedDump(List<String> lines) {
    Pattern comma = Pattern.compile(",");
    return withTiesSorted(
        lines,
        lines.stream().map(line -> key(line.replaceAll("^\\(|\\)$", ""), comma)).collect(toList()));
  }

  private List<String> key(String line, Pattern separator) {
    String[] fields = separator.split(line.replaceFirst("\n$", ""), -1);
    return Arrays.stream(keyColumns)
        .mapToObj(column -> column < fields.length ? fields[column] : "")
        .collect(toList());
  }

  /** Each key keeps the positions that it had, and its lines fill them in sorted order. */
  private List<String> withTiesSorted(List<String> lines, List<List<String>> keys) {
    if (equals(EXACT)) {
      return lines;
    }
    Map<List<String>, Queue<String>> ties = new HashMap<>();
    List<Queue<String>> positions = new ArrayList<>();
    for (int i = 0; i < lines.size(); i++) {
      Queue<String> tie = ties.computeIfAbsent(keys.get(i), unused -> new PriorityQueue<>());
      tie.add(lines.get(i));
      positions.add(tie);
    }
    return positions.stream().map(Queue::remove).collect(toList());
  }
}
