package pigiron.planner;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.pig.newplan.Operator;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.plan.Node;
import pigiron.plan.Type;
import pigiron.rows.Encoding;
import pigiron.rows.Routine;

/** The output of a logical operator that runs natively: a node for its rows, and its columns. */
final class Relation {
  final Node node;

  /** Without a schema there is one column, which holds the whole row. */
  final List<Column> columns;

  /** Each row's place in its file, while every row has one and rows keep their order. */
  final @Nullable Expr position;

  /** The logical operators that it covers, in this plan or in one that feeds it. */
  final List<Operator> covered = new ArrayList<>();

  /** The stores of the scalars that the last stage uses. */
  final List<Operator> scalars = new ArrayList<>();

  /** Where a row without a schema is still the record that was read, each field by its number. */
  @Nullable Function<Integer, Expr> fields;

  Relation(Node node, List<Column> columns, @Nullable Expr position) {
    this.node = node;
    this.columns = columns;
    this.position = position;
  }

  /** This relation after a further step in the same stage. */
  Relation then(Node next, List<Column> nextColumns) {
    Relation relation = new Relation(next, nextColumns, position);
    relation.covered.addAll(covered);
    relation.scalars.addAll(scalars);
    relation.fields = fields;
    return relation;
  }

  boolean hasSchema() {
    return !columns.get(0).form().isRow();
  }

  List<Encoding> encodings() {
    return Column.encodings(columns);
  }

  Column column(int index) {
    if (hasSchema()) {
      return columns.get(index);
    }
    Column row = columns.get(0);
    Expr field =
        fields != null
            ? fields.apply(index)
            : Expr.of(Type.BYTEARRAY, Json.object("item", index), row.expr.reference());
    return new Column(field, row.form().item());
  }

  /** The routines that the last stage may call to compute its rows and some values on them. */
  static Set<Routine> routines(Node node, List<Expr> values) {
    Deque<Expr> waiting = new ArrayDeque<>(values);
    node.stage().forEach(each -> waiting.addAll(each.computed()));
    Set<Expr> seen = new HashSet<>();
    Set<Routine> routines = new LinkedHashSet<>();
    while (!waiting.isEmpty()) {
      Expr expr = waiting.pop();
      if (seen.add(expr)) {
        waiting.addAll(expr.args);
        if (expr.referent != null) {
          waiting.add(expr.referent);
        }
        if (expr.routine != null) {
          routines.add((Routine) expr.routine);
        }
      }
    }
    return routines;
  }
}
