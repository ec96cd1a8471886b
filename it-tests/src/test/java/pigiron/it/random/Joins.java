package pigiron.it.random;

import static java.util.Arrays.asList;
import static java.util.Collections.nCopies;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import pigiron.it.random.Column.Kind;

/** Writes random JOINs. */
final class Joins {
  private static final String INNER = "";
  private static final String LEFT = " LEFT OUTER";
  private static final String RIGHT = " RIGHT OUTER";
  private static final String FULL = " FULL OUTER";

  private final Dice dice;
  private final Draft draft;
  private final Tables tables;
  private final Operators operators;

  Joins(Dice dice, Draft draft, Tables tables, Operators operators) {
    this.dice = dice;
    this.draft = draft;
    this.tables = tables;
    this.operators = operators;
  }

  /** The kinds of key that all the inputs have. */
  static List<Kind> sharedKinds(List<Relation> inputs) {
    return asList(Kind.NUMBER, Kind.WORD).stream()
        .filter(kind -> inputs.stream().noneMatch(input -> input.positions(kind).isEmpty()))
        .collect(toList());
  }

  /** By any strategy that needs no order. */
  Relation unordered(List<Relation> inputs) {
    String side = side(inputs);
    List<String> strategies = new ArrayList<>(asList("", "", "", "hash"));
    if (side.equals(INNER) || side.equals(LEFT)) {
      strategies.addAll(nCopies(3, "replicated"));
    }
    if (inputs.size() == 2) {
      strategies.addAll(nCopies(2, "skewed"));
    }
    if (!side.equals(FULL)) {
      strategies.add("bloom");
    }
    List<Kind> kinds = new ArrayList<>();
    for (int left = dice.pick(1, 1, 1, 2, 2, 3); left > 0; left--) {
      kinds.add(dice.pick(sharedKinds(inputs)));
    }
    List<String> keys = inputs.stream().map(input -> key(input, kinds)).collect(toList());
    return join(inputs, keys, side, dice.pick(strategies), operators.parallel());
  }

  /** Of new sorted files, and sometimes of the result with one more. */
  Relation merge() {
    Column key =
        dice.percent(60)
            ? new Column(Kind.NUMBER, dice.pick("int", "long", "double"))
            : tables.column(Kind.WORD);
    Relation result = sorted(key);
    for (int left = dice.pick(1, 1, 1, 2); left > 0; left--) {
      List<Relation> inputs = asList(result, sorted(key));
      if (isLarge(inputs)) {
        break;
      }
      // Rows padded on the left would break the order of the first column.
      String side = left == 1 ? side(inputs) : dice.pick(INNER, LEFT);
      result =
          join(
              inputs,
              nCopies(2, "$0"),
              side,
              dice.pick("merge", "merge", "merge-sparse"),
              operators.parallel());
    }
    return result;
  }

  /** A plain JOIN on the first columns, which are cast so that equal keys are printed alike. */
  Relation plain(Relation one, Relation another, String parallel) {
    Column key = Operators.commonKey(one, another);
    List<Relation> inputs =
        asList(operators.keyAndText(one, key), operators.keyAndText(another, key));
    return join(inputs, nCopies(2, "$0"), side(inputs), "", parallel);
  }

  /** A CROSS, as scripts use it to put a total beside each row. */
  Relation crossWithOneRow(Relation input, Relation total) {
    Relation typed = operators.project(input);
    List<Column> columns = new ArrayList<>(typed.columns);
    total.columns.forEach(column -> columns.add(new Column(Kind.PAYLOAD, column.type)));
    Relation crossed = typed.as(draft.freshAlias(), columns);
    return draft.define(
        crossed, "CROSS " + draft.read(typed) + ", " + draft.read(total) + operators.parallel());
  }

  private Relation sorted(Column key) {
    Relation table = tables.sortedBy(key);
    Relation filtered = dice.percent(30) ? operators.filter(table) : table;
    return dice.percent(30) ? operators.project(filtered) : filtered;
  }

  /** Pig can pad only an input that has a schema. */
  private String side(List<Relation> inputs) {
    String side = inputs.size() == 2 ? dice.pick(INNER, INNER, LEFT, LEFT, RIGHT, FULL) : INNER;
    boolean padsFirst = side.equals(RIGHT) || side.equals(FULL);
    boolean padsSecond = side.equals(LEFT) || side.equals(FULL);
    boolean refused =
        (padsFirst && !inputs.get(0).hasSchema) || (padsSecond && !inputs.get(1).hasSchema);
    return refused ? INNER : side;
  }

  private String key(Relation input, List<Kind> kinds) {
    List<String> parts = new ArrayList<>();
    for (Kind kind : kinds) {
      int position = dice.pick(input.positions(kind));
      String field = "$" + position;
      parts.add(
          dice.percent(15) ? operators.expression(field, input.columns.get(position)) : field);
    }
    return "(" + String.join(", ", parts) + ")";
  }

  private Relation join(
      List<Relation> inputs, List<String> keys, String side, String strategy, String parallel) {
    List<String> clauses = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    for (Relation input : inputs) {
      clauses.add(
          draft.read(input) + " BY " + keys.get(clauses.size()) + (clauses.isEmpty() ? side : ""));
      columns.addAll(input.columns);
    }
    boolean hasSchema = inputs.stream().allMatch(input -> input.hasSchema);
    String using = strategy.isEmpty() ? "" : " USING '" + strategy + "'";
    return draft.define(
        new Relation(draft.freshAlias(), columns, hasSchema, rowsPerKey(inputs), hotRows(inputs)),
        "JOIN " + String.join(", ", clauses) + using + parallel);
  }

  /** Whether a join of these would have too many rows for a quick test. */
  boolean isLarge(List<Relation> inputs) {
    return rowsPerKey(inputs) * tables.keys + hotRows(inputs) > 30_000;
  }

  private static double rowsPerKey(List<Relation> inputs) {
    return inputs.stream().mapToDouble(input -> input.rowsPerKey).reduce(1, (a, b) -> a * b);
  }

  private static double hotRows(List<Relation> inputs) {
    return inputs.stream().mapToDouble(input -> input.hotRows).reduce(1, (a, b) -> a * b);
  }
}
