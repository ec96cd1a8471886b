package pigiron.it.random;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;
import static pigiron.it.random.Column.TEXT;
import static pigiron.it.random.Column.UNTYPED;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import pigiron.it.random.Column.Kind;

/**
 * The input files of one case, with nulls, duplicates, a hot key, unparsable keys and ragged rows.
 * They hold no NaN, no -0.0 and nothing from U+E000 to U+FFFF: on such keys stock's joins disagree.
 */
final class Tables {
  private static final String[] STEMS = {"a", "A", "key", "é", "日", "😀", "a rather longer key "};

  /** The number of distinct keys. The largest makes tables that overflow a small memory budget. */
  final int keys;

  final Map<String, String> files = new LinkedHashMap<>();

  private final Dice dice;
  private final Draft draft;

  Tables(Dice dice, Draft draft) {
    this.dice = dice;
    this.draft = draft;
    keys = dice.pick(3, 8, 8, 30, 30, 200, 2000);
  }

  Column column(Kind kind) {
    return new Column(
        kind,
        kind == Kind.NUMBER
            ? dice.pick("int", "int", "long", "long", "float", "double", UNTYPED, UNTYPED)
            : dice.pick(TEXT, TEXT, UNTYPED));
  }

  Relation unsorted() {
    return load(column(Kind.NUMBER), !dice.percent(12), false);
  }

  /** Ascending in its first column, nulls first. An untyped key must be a word. */
  Relation sortedBy(Column key) {
    return load(key, true, true);
  }

  private Relation load(Column first, boolean hasSchema, boolean sorted) {
    List<Column> columns = new ArrayList<>(Collections.singletonList(first));
    for (int more = dice.between(1, 3); more > 0; more--) {
      columns.add(column(dice.pick(Kind.values())));
    }
    if (!hasSchema) {
      columns.replaceAll(column -> new Column(column.kind, UNTYPED));
    }
    int usual = dice.percent(6) ? 0 : dice.between(1, keys * dice.between(1, 3));
    int hot = usual > 0 && dice.percent(25) ? dice.pick(10, 40, keys) : 0;
    List<List<String>> rows = new ArrayList<>();
    for (int row = 0; row < usual + hot; row++) {
      rows.add(dice.below(row + 1), row(columns, row >= usual, hasSchema, sorted));
    }
    if (sorted) {
      rows.sort(order(first.kind));
    }
    String alias = draft.freshAlias();
    StringBuilder content = new StringBuilder();
    rows.forEach(row -> content.append(String.join(",", row)).append('\n'));
    files.put(alias, content.toString());

    List<String> fields = new ArrayList<>();
    columns.forEach(column -> fields.add(draft.freshField() + ":" + column.type));
    String schema = hasSchema ? " AS (" + String.join(", ", fields) + ")" : "";
    double rowsPerKey = Math.max(1, (double) usual / keys);
    return draft.define(
        new Relation(alias, columns, hasSchema, rowsPerKey, hot + rowsPerKey + 1),
        "LOAD '$in/" + alias + "' USING PigStorage(',')" + schema);
  }

  private static Comparator<List<String>> order(Kind kind) {
    return kind == Kind.WORD
        ? comparing(row -> row.get(0))
        : comparing(
            row -> row.get(0).isEmpty() ? null : Long.valueOf(row.get(0)),
            nullsFirst(naturalOrder()));
  }

  private List<String> row(List<Column> columns, boolean hot, boolean hasSchema, boolean sorted) {
    // Columns often share a key, so that composite keys match too.
    int shared = hot ? 1 : dice.below(keys);
    List<String> row = new ArrayList<>();
    for (Column column : columns) {
      int key = dice.percent(70) ? shared : dice.below(keys);
      row.add(dice.percent(8) ? "" : value(column.kind, key, sorted && row.isEmpty()));
    }
    // Stock's joins misplace the fields of ragged rows that have no schema.
    if (hasSchema && dice.percent(4)) {
      row.add("extra");
      return row.subList(0, dice.between(1, row.size()));
    }
    return row;
  }

  private String value(Kind kind, int key, boolean wellFormed) {
    if (kind == Kind.WORD) {
      return STEMS[key % STEMS.length] + key;
    }
    if (kind == Kind.PAYLOAD) {
      return Long.toHexString(dice.bits()).substring(dice.below(8));
    }
    int number = key % 5 == 4 ? -key : key;
    if (wellFormed || dice.percent(88)) {
      return Integer.toString(number);
    }
    return dice.pick("0" + key, number + ".0", number + ".5", "x" + key, "" + ((1L << 32) + key));
  }
}
