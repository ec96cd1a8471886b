package pigiron.it.random;

import static java.util.Arrays.asList;
import static pigiron.it.random.Column.TEXT;

import java.util.List;
import pigiron.it.random.Column.Kind;

/**
 * Writes random statements that make and use whole bags. Each bag is sorted, so that its order is
 * promised.
 */
final class Bags {
  private final Dice dice;
  private final Draft draft;
  private final Operators operators;
  private final Sorts sorts;

  Bags(Dice dice, Draft draft, Operators operators) {
    this.dice = dice;
    this.draft = draft;
    this.operators = operators;
    this.sorts = new Sorts(dice, draft);
  }

  /** Each key with a bag, its text, and some aggregates of it. The result can only be stored. */
  Relation stored(Relation input, String parallel) {
    Projection projection = new Projection(draft).add("group", input.columns.get(0));
    String bag = steps(projection, input);
    int column = dice.below(input.columns.size());
    Column other = new Column(Kind.PAYLOAD, TEXT);
    projection.add(
        dice.pick(bag, bag + ".$" + column, "TOMAP('rows', " + bag + ", 'key', group)"), other);
    for (String item :
        dice.some(
            asList(
                "BagToString(#.$0, '|')",
                "COUNT(#)",
                "SIZE(#)",
                "BagToTuple(#.$0)",
                "(IsEmpty(#) ? 'none' : 'some')"),
            3)) {
      projection.add(item.replace("#", bag), other);
    }
    return projection.of(input, "(GROUP " + draft.read(input) + " BY $0" + parallel + ")");
  }

  /** Some of the rows, after they have lain in bags up to three deep and been flattened again. */
  Relation nestedAndFlattened(Relation input, String parallel) {
    Column bag = new Column(Kind.PAYLOAD, "bag");
    Projection innermost = new Projection(draft).add("group", input.columns.get(0));
    Relation nested =
        innermost
            .add(steps(innermost, input), bag)
            .of(input, "(GROUP " + draft.read(input) + " BY $0" + parallel + ")");
    int depth = dice.between(1, 3);
    for (int level = 1; level < depth; level++) {
      Projection outer = new Projection(draft).add("group", new Column(Kind.NUMBER, "long"));
      outer.add(outer.nest("ORDER " + nested.alias + " BY $0"), bag);
      nested =
          outer.of(
              input, "(GROUP " + draft.read(nested) + " BY SIZE($1) % " + dice.between(1, 4) + ")");
    }
    if (dice.percent(40)) {
      nested =
          draft.define(
              nested.as(draft.freshAlias()), "ORDER " + draft.read(nested) + " BY $0 DESC");
    }
    for (int level = depth; level > 0; level--) {
      List<Column> columns = level == 1 ? input.columns : nested.columns;
      nested =
          draft.define(
              input.as(draft.freshAlias(), columns),
              "FOREACH " + draft.read(nested) + " GENERATE FLATTEN($1)");
    }
    Projection named = new Projection(draft);
    for (int column = 0; column < input.columns.size(); column++) {
      named.add("$" + column, input.columns.get(column));
    }
    return named.of(input, draft.read(nested));
  }

  /** Nested statements that end in a sorted bag with the input's columns. */
  private String steps(Projection projection, Relation input) {
    String bag = input.alias;
    if (dice.percent(40)) {
      bag = projection.nest("FILTER " + bag + " BY " + operators.condition(input));
    }
    if (dice.percent(25)) {
      bag = projection.nest("DISTINCT " + bag);
    }
    bag =
        projection.nest(
            "ORDER " + bag + " BY " + sorts.inRandomDirections(sorts.allColumns(input)));
    if (dice.percent(30)) {
      bag = projection.nest("LIMIT " + bag + " " + dice.pick(1, 3, 20_000));
    }
    return dice.percent(25)
        ? projection.nest("FILTER " + bag + " BY " + operators.condition(input))
        : bag;
  }
}
