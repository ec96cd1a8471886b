package pigiron.it.random;

import static java.util.stream.Collectors.joining;
import static pigiron.it.random.Column.TEXT;

import java.util.List;
import pigiron.it.random.Column.Kind;

/**
 * Writes random GROUPs, COGROUPs and DISTINCTs whose rows do not depend on the order of a bag. Only
 * columns of the kind NUMBER are summed: they hold multiples of a half, so every sum is exact.
 */
final class Groups {
  private static final Column COUNT = new Column(Kind.PAYLOAD, "long");

  private final Dice dice;
  private final Draft draft;
  private final Operators operators;

  Groups(Dice dice, Draft draft, Operators operators) {
    this.dice = dice;
    this.draft = draft;
    this.operators = operators;
  }

  Relation distinct(Relation input, String parallel) {
    return draft.define(input.as(draft.freshAlias()), "DISTINCT " + draft.read(input) + parallel);
  }

  /** The keys and some aggregates, sometimes with a FILTER on an aggregate before or after. */
  Relation aggregate(Relation input, String parallel) {
    if (dice.percent(12)) {
      return total(input);
    }
    List<Integer> keys = dice.some(input.keyPositions(), dice.pick(1, 3));
    Projection projection = new Projection(draft);
    for (int part = 0; part < keys.size(); part++) {
      projection.add(
          keys.size() == 1 ? "group" : "group.$" + part, input.columns.get(keys.get(part)));
    }
    addAggregates(projection, input);
    String source = "(GROUP " + draft.read(input) + " BY " + fields(keys) + parallel + ")";
    if (dice.percent(12)) {
      Relation groups = draft.define(input.as(draft.freshAlias()), source);
      Relation kept =
          draft.define(
              input.as(draft.freshAlias()),
              "FILTER " + draft.read(groups) + " BY COUNT_STAR(" + input.alias + ") > 1");
      source = draft.read(kept);
    }
    Relation result = projection.of(input, source);
    return dice.percent(15) ? operators.filter(result) : result;
  }

  /** A GROUP ALL. */
  Relation total(Relation input) {
    Projection projection = new Projection(draft).add("group", new Column(Kind.WORD, TEXT));
    addAggregates(projection, input);
    return projection.of(input, "(GROUP " + draft.read(input) + " ALL)");
  }

  /** The first rows of each key, in an order of all the columns, so that only equal rows tie. */
  Relation topOfEachKey(Relation input, String parallel) {
    Sorts sorts = new Sorts(dice, draft);
    String sorted = draft.freshAlias();
    String top = draft.freshAlias();
    return draft.define(
        input.as(draft.freshAlias()),
        String.format(
            "FOREACH (GROUP %1$s BY %2$s%3$s) { %4$s = ORDER %1$s BY %5$s; %6$s = LIMIT %4$s %7$d;"
                + " GENERATE FLATTEN(%6$s); }",
            draft.read(input),
            fields(dice.some(input.keyPositions(), 2)),
            parallel,
            sorted,
            sorts.inRandomDirections(sorts.allColumns(input)),
            top,
            dice.pick(1, 1, 2, 5)));
  }

  Relation cogroup(Relation one, Relation another, String parallel) {
    Column key = Operators.commonKey(one, another);
    Relation first = operators.keyAndText(one, key);
    Relation second = operators.keyAndText(another, key);
    Relation grouped =
        draft.define(
            first.as(draft.freshAlias()),
            String.format(
                "COGROUP %s BY $0%s, %s BY $0%s",
                draft.read(first), dice.pick("", "", " INNER"), draft.read(second), parallel));
    Projection projection = new Projection(draft).add("group", key);
    addAggregate(projection, first.alias, first);
    addAggregate(projection, second.alias, second);
    if (dice.percent(40)) {
      String texts = projection.nest("DISTINCT " + second.alias + ".$1");
      projection.add("BagToString(" + texts + ")", new Column(Kind.PAYLOAD, TEXT));
    }
    return projection.of(first, draft.read(grouped));
  }

  /** The rows of one input that have a match in another, or that have none. */
  Relation semiJoin(Relation one, Relation another, String parallel) {
    Column key = Operators.commonKey(one, another);
    Relation rows = operators.keyAndText(one, key);
    Relation tested = operators.keyAndText(another, key);
    Relation flattened =
        draft.define(
            rows.as(draft.freshAlias()),
            String.format(
                "FOREACH (FILTER (COGROUP %s BY $0, %s BY $0%s) BY %sIsEmpty($2)) GENERATE FLATTEN($1)",
                draft.read(rows), draft.read(tested), parallel, dice.pick("", "NOT ")));
    return new Projection(draft)
        .add("$0", rows.columns.get(0))
        .add("$1", rows.columns.get(1))
        .of(rows, draft.read(flattened));
  }

  private void addAggregates(Projection projection, Relation input) {
    for (int left = dice.between(1, 4); left > 0; left--) {
      String bag = input.alias;
      if (dice.percent(20)) {
        bag = projection.nest("FILTER " + bag + " BY " + operators.condition(input));
      }
      int position = dice.below(input.columns.size());
      Column column = input.columns.get(position);
      int choice = dice.below(100);
      if (choice < 15) {
        String distinct = projection.nest("DISTINCT " + bag + ".$" + position);
        addAggregate(projection, distinct + ".$0", column);
      } else if (choice < 25 && column.kind != Kind.PAYLOAD) {
        Column computed = new Column(column.kind, column.kind == Kind.NUMBER ? "double" : TEXT);
        String value = "(" + computed.type + ")(" + operators.expression("$" + position, column);
        addAggregate(
            projection,
            projection.nest("FOREACH " + bag + " GENERATE " + value + ")") + ".$0",
            computed);
      } else {
        addAggregate(projection, bag, input);
      }
    }
  }

  /** Of a bag whose rows have the columns of {@code rows}. */
  private void addAggregate(Projection projection, String bag, Relation rows) {
    int position = dice.below(rows.columns.size());
    if (dice.percent(25)) {
      projection.add(dice.pick("COUNT(", "COUNT_STAR(") + bag + ")", COUNT);
    } else {
      addAggregate(projection, bag + ".$" + position, rows.columns.get(position));
    }
  }

  /** Of a bag with one column. */
  private void addAggregate(Projection projection, String bag, Column column) {
    String function = "COUNT";
    // An untyped column is only counted, because stock fails on a value that is not a number.
    if (!column.isUntyped()) {
      function =
          column.kind == Kind.NUMBER
              ? dice.pick("SUM", "SUM", "AVG", "MIN", "MAX", "COUNT")
              : dice.pick("MIN", "MAX", "COUNT");
    }
    projection.add(
        function + "(" + bag + ")", new Column(Kind.PAYLOAD, resultType(function, column)));
  }

  private static String resultType(String function, Column column) {
    boolean isWhole = column.type.equals("int") || column.type.equals("long");
    if (function.equals("COUNT") || (function.equals("SUM") && isWhole)) {
      return "long";
    }
    return function.startsWith("M") ? column.type : "double";
  }

  private static String fields(List<Integer> positions) {
    return positions.stream().map(position -> "$" + position).collect(joining(", ", "(", ")"));
  }
}
