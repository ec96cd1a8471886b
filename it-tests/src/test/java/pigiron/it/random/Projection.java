package pigiron.it.random;

import java.util.ArrayList;
import java.util.List;

/** The items of a GENERATE, and the statements of its nested block if it has one. */
final class Projection {
  private final Draft draft;
  private final List<String> nested = new ArrayList<>();
  private final List<String> items = new ArrayList<>();
  private final List<Column> columns = new ArrayList<>();

  Projection(Draft draft) {
    this.draft = draft;
  }

  Projection add(String expression, Column column) {
    items.add(expression + " AS " + draft.freshField());
    columns.add(column);
    return this;
  }

  /** Adds a nested statement, and returns its alias. */
  String nest(String operator) {
    String alias = draft.freshAlias();
    nested.add(alias + " = " + operator + "; ");
    return alias;
  }

  /** Defines a FOREACH of {@code source}, which has no more rows than {@code input}. */
  Relation of(Relation input, String source) {
    String generate = "GENERATE " + String.join(", ", items);
    return draft.define(
        input.as(draft.freshAlias(), columns),
        "FOREACH "
            + source
            + " "
            + (nested.isEmpty() ? generate : "{ " + String.join("", nested) + generate + "; }"));
  }
}
