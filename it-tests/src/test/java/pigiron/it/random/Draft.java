package pigiron.it.random;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The statements of a script so far. */
final class Draft {

  private final List<String> statements = new ArrayList<>();
  private final Set<String> unread = new LinkedHashSet<>();
  private int aliases;
  private int fields;

  String freshAlias() {
    return "r" + ++aliases;
  }

  String freshField() {
    return "c" + ++fields;
  }

  /** The alias of a relation that the next statement reads. */
  String read(Relation relation) {
    unread.remove(relation.alias);
    return relation.alias;
  }

  Relation define(Relation relation, String operator) {
    add(relation.alias + " = " + operator, relation);
    return relation;
  }

  void add(String statement, Relation... defined) {
    statements.add(statement + ";");
    for (Relation relation : defined) {
      unread.add(relation.alias);
    }
  }

  /** The script, which stores the given relations and all that nothing reads. */
  String finish(List<Relation> stored) {
    stored.forEach(relation -> unread.add(relation.alias));
    unread.forEach(
        alias -> add("STORE " + alias + " INTO '$out/" + alias + "' USING PigStorage()"));
    return String.join("\n", statements);
  }
}
