package pigiron.it.random;

import static pigiron.it.random.Column.TEXT;

import pigiron.it.random.Column.Kind;

/** Writes random operators that need no shuffle. Fields are named by position. */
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
    Projection projection = new Projection(draft).add("$0", input.columns.get(0));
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

  /** The pieces of the second column's text, from a bag or from a map. */
  Relation flatten(Relation input) {
    String pieces =
        dice.pick(
            "TOKENIZE(#)",
            "STRSPLITTOBAG(#, '[a1]', 3)",
            "TOBAG(#, 'and')",
            "VALUELIST(TOMAP('a', #, 'b', 'x'))");
    return new Projection(draft)
        .add("$0", input.columns.get(0))
        .add(
            "FLATTEN(" + pieces.replace("#", "(chararray)$1") + ")", new Column(Kind.PAYLOAD, TEXT))
        .of(input, draft.read(input));
  }

  /** Two columns: the first one cast to a type, and the second as text. */
  Relation keyAndText(Relation input, Column key) {
    return new Projection(draft)
        .add("(" + key.type + ")$0", key)
        .add("(chararray)$1", new Column(Kind.PAYLOAD, TEXT))
        .of(input, draft.read(input));
  }

  /** A type that can hold the first column of both relations. */
  static Column commonKey(Relation one, Relation another) {
    boolean areNumbers =
        one.columns.get(0).kind == Kind.NUMBER && another.columns.get(0).kind == Kind.NUMBER;
    return areNumbers ? new Column(Kind.NUMBER, "long") : new Column(Kind.WORD, TEXT);
  }

  Relation union(Relation one, Relation another) {
    Column key = commonKey(one, another);
    Relation first = keyAndText(one, key);
    Relation second = keyAndText(another, key);
    double rowsPerKey = one.rowsPerKey + another.rowsPerKey;
    return draft.define(
        new Relation(
            draft.freshAlias(), first.columns, true, rowsPerKey, one.hotRows + another.hotRows),
        "UNION " + draft.read(first) + ", " + draft.read(second));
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

  String condition(Relation input) {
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
}
