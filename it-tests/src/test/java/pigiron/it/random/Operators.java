package pigiron.it.random;

import static java.util.Arrays.asList;
import static pigiron.it.random.Column.TEXT;

import java.util.ArrayList;
import java.util.List;
import pigiron.it.random.Column.Kind;

/** Writes random operators other than JOIN. Fields are named by position. */
final class Operators {
  private final Dice dice;
  private final Draft draft;

  Operators(Dice dice, Draft draft) {
    this.dice = dice;
    this.draft = draft;
  }

  Relation filter(Relation input) {
    return draft.define(
        input.as(draft.freshAlias()), "FILTER " + draft.read(input) + " BY " + condition(input));
  }

  Relation split(Relation input) {
    Relation some = input.as(draft.freshAlias());
    Relation others = input.as(draft.freshAlias());
    String rest = dice.percent(50) ? "OTHERWISE" : "IF " + condition(input);
    draft.add(
        String.format(
            "SPLIT %s INTO %s IF %s, %s %s",
            draft.read(input), some.alias, condition(input), others.alias, rest),
        some,
        others);
    return dice.pick(some, others);
  }

  /** Keeps the first column as it is, and with it any order. */
  Relation project(Relation input) {
    Projection projection = new Projection().add("$0", input.columns.get(0));
    for (int more = dice.between(1, 4); more > 0; more--) {
      int position = dice.below(input.columns.size());
      String field = "$" + position;
      Column column = input.columns.get(position);
      if (dice.percent(60)) {
        projection.add(field, column);
      } else if (dice.percent(70)) {
        Column computed = new Column(column.kind, column.kind == Kind.NUMBER ? "double" : TEXT);
        projection.add("(" + computed.type + ")(" + expression(field, column) + ")", computed);
      } else {
        // SPRINTF has no native form.
        String text = dice.pick("SPRINTF('<%s>', #)", "(# IS NULL ? 'none' : (chararray)#)", "'k'");
        projection.add(text.replace("#", field), new Column(Kind.PAYLOAD, TEXT));
      }
    }
    return projection.of(input, draft.read(input));
  }

  Relation group(Relation input) {
    String alias = draft.read(input);
    return new Projection()
        .add("group", input.columns.get(0))
        .add(
            dice.pick("COUNT_STAR(@)", "COUNT(@)", "COUNT(@.$1)").replace("@", alias),
            new Column(Kind.PAYLOAD, "long"))
        .of(input, "(GROUP " + alias + " BY $0" + parallel() + ")");
  }

  Relation distinct(Relation input) {
    return draft.define(input.as(draft.freshAlias()), "DISTINCT " + draft.read(input) + parallel());
  }

  /** A FOREACH that only Pig can run. */
  Relation flatten(Relation input) {
    return new Projection()
        .add("$0", input.columns.get(0))
        .add("FLATTEN(TOKENIZE((chararray)$1))", new Column(Kind.PAYLOAD, TEXT))
        .of(input, draft.read(input));
  }

  Relation union(Relation one, Relation another) {
    Kind kind = one.columns.get(0).kind;
    List<Column> columns =
        asList(
            new Column(kind, kind == Kind.NUMBER ? "long" : TEXT), new Column(Kind.PAYLOAD, TEXT));
    List<String> aliases = new ArrayList<>();
    for (Relation input : asList(one, another)) {
      Projection alike = new Projection().add("(" + columns.get(0).type + ")$0", columns.get(0));
      aliases.add(
          draft.read(alike.add("(chararray)$1", columns.get(1)).of(input, draft.read(input))));
    }
    double rowsPerKey = one.rowsPerKey + another.rowsPerKey;
    return draft.define(
        new Relation(draft.freshAlias(), columns, true, rowsPerKey, one.hotRows + another.hotRows),
        "UNION " + String.join(", ", aliases));
  }

  String parallel() {
    return dice.percent(35) ? " PARALLEL " + dice.between(1, 4) : "";
  }

  /** A value of the same kind, mostly distinct where the field is, and never -0.0. */
  String expression(String field, Column column) {
    String template =
        column.kind == Kind.NUMBER
            ? dice.pick("# + 1", "# * 2L", "(long)#", "(int)#", "# - 0.5")
            : dice.pick("UPPER((chararray)#)", "TRIM((chararray)#)", "(chararray)#");
    return template.replace("#", field);
  }

  private String condition(Relation input) {
    if (dice.percent(25)) {
      String both = condition(input) + dice.pick(" AND ", " OR ", " OR ") + condition(input);
      return dice.pick("(", "(", "NOT (") + both + ")";
    }
    int position = dice.below(input.columns.size());
    Kind kind = input.columns.get(position).kind;
    String template;
    if (dice.percent(25)) {
      template = dice.pick("# IS NOT NULL", "# IS NOT NULL", "# IS NULL");
    } else if (kind == Kind.NUMBER) {
      template = dice.pick("# > 0", "# != 1", "# < 20", "(long)# % 3 != 0", "# IN (0, 1, 2, 7)");
    } else {
      template = dice.pick("(chararray)# >= 'a'", "(chararray)# MATCHES '.*[1-6]'");
    }
    return template.replace("#", "$" + position);
  }

  /** The items of a GENERATE. */
  private final class Projection {
    private final List<String> items = new ArrayList<>();
    private final List<Column> columns = new ArrayList<>();

    Projection add(String expression, Column column) {
      items.add(expression + " AS " + draft.freshField());
      columns.add(column);
      return this;
    }

    Relation of(Relation input, String source) {
      return draft.define(
          input.as(draft.freshAlias(), columns),
          "FOREACH " + source + " GENERATE " + String.join(", ", items));
    }
  }
}
