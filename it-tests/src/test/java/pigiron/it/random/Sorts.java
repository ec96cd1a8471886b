package pigiron.it.random;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.pig.Main;
import pigiron.it.harness.Platform;
import pigiron.it.random.Column.Kind;

/** Writes random ORDERs, LIMITs and RANKs whose rows do not depend on the order of ties. */
final class Sorts {
  /** After Java 8, the MapReduce tasks of Pig 0.17 cannot deserialise the plan of that LIMIT. */
  static final boolean STOCK_CAN_LIMIT_AN_ORDER =
      Platform.isTez()
          || !Main.getMinorVersion().equals("17")
          || System.getProperty("java.specification.version").equals("1.8");

  private final Dice dice;
  private final Draft draft;

  Sorts(Dice dice, Draft draft) {
    this.dice = dice;
    this.draft = draft;
  }

  /** The positions of a key under which only equal rows tie. */
  List<Integer> allColumns(Relation input) {
    return dice.shuffled(IntStream.range(0, input.columns.size()).boxed().collect(toList()));
  }

  List<Integer> someColumns(Relation input) {
    return dice.some(allColumns(input), dice.pick(1, 3));
  }

  String inRandomDirections(List<Integer> positions) {
    return positions.stream()
        .map(position -> "$" + position + dice.pick("", "", " DESC"))
        .collect(joining(", "));
  }

  Relation order(Relation input, List<Integer> keys, String parallel) {
    return draft.define(
        input.as(draft.freshAlias()),
        "ORDER " + draft.read(input) + " BY " + inRandomDirections(keys) + parallel);
  }

  Relation firstRows(Relation input, String parallel) {
    int rows = dice.pick(1, 3, 10, 100, 1500);
    Relation sorted = order(input, allColumns(input), parallel);
    return STOCK_CAN_LIMIT_AN_ORDER ? limit(sorted, rows) : sorted;
  }

  /** Without an order, a LIMIT's rows are determined only if it takes them all. */
  Relation allRows(Relation input) {
    return limit(input, 10_000_000);
  }

  private Relation limit(Relation input, int rows) {
    return draft.define(input.as(draft.freshAlias()), "LIMIT " + draft.read(input) + " " + rows);
  }

  /** Stock numbers its longest split first, so only the numbers are kept, and not their rows. */
  Relation rowNumbers(Relation input) {
    Relation numbered = draft.define(input.as(draft.freshAlias()), "RANK " + draft.read(input));
    return new Projection(draft)
        .add("(long)$0", new Column(Kind.NUMBER, "long"))
        .add("(chararray)$0", new Column(Kind.PAYLOAD, Column.TEXT))
        .of(input, draft.read(numbered));
  }

  /** The first two columns and their row's rank. */
  Relation rank(Relation input, String parallel) {
    String keys = inRandomDirections(someColumns(input)) + dice.pick("", " DENSE");
    Relation source =
        draft.define(
            input.as(draft.freshAlias()), "RANK " + draft.read(input) + " BY " + keys + parallel);
    return new Projection(draft)
        .add("$1", input.columns.get(0))
        .add("$2", input.columns.get(1))
        .add("(long)$0", new Column(Kind.PAYLOAD, "long"))
        .of(input, draft.read(source));
  }
}
