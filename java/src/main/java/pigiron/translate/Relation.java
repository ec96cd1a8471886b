package pigiron.translate;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Expr;
import pigiron.plan.PlanBuilder;
import pigiron.values.Type;
import pigiron.values.ValueEncoding;

/** The output of an operator that runs natively: a node for its rows, and its columns. */
final class Relation {
  /**
   * The engine recurses through nodes and expressions on the JVM's stack, which it must not
   * overflow.
   */
  static final int DEEPEST = 136;

  final int node;

  /** If the rows may have any width, there is one column, which holds the whole row. */
  final List<Column> columns;

  /** How many steps there are from here down to a LOAD, or to rows from Pig. */
  final int depth;

  /** Where such rows are still what they were made of, a cheaper way to each field. */
  @Nullable IntFunction<Column> fields;

  /** If these are the rows of a GROUP, perhaps filtered, that GROUP. */
  @Nullable Grouping grouping;

  Relation(int node, List<Column> columns, List<Relation> inputs) throws Unsupported {
    this(node, columns, inputs, 1);
  }

  /** The engine runs the node as so many {@code steps}, each of which calls the one before. */
  Relation(int node, List<Column> columns, List<Relation> inputs, int steps) throws Unsupported {
    this.node = node;
    this.columns = columns;
    this.depth = steps + inputs.stream().mapToInt(input -> input.depth).max().orElse(0);
    if (depth > DEEPEST) {
      throw new Unsupported("its plan would have more than " + DEEPEST + " steps");
    }
  }

  /** The same columns, on the rows of a node above this one. */
  Relation then(int next) throws Unsupported {
    Relation relation = then(next, columns);
    // Past a node that holds rows, what a FOREACH made the row of would be computed again.
    relation.fields = columns.get(0).encoding == ValueEncoding.BYTEARRAYS ? fields : null;
    relation.grouping = grouping;
    return relation;
  }

  /** The same, after a node that stock Pig shuffles for. */
  Relation shuffled(PlanBuilder plan, int next) throws Unsupported {
    Relation relation = then(next, Column.shuffled(plan, columns));
    relation.fields = then(next).fields;
    return relation;
  }

  /** Other columns, on these rows or on those of a node above this one. */
  Relation then(int next, List<Column> nextColumns) throws Unsupported {
    return new Relation(next, nextColumns, Collections.singletonList(this));
  }

  /** Whether every row has the same fields, each in a column of its own. */
  boolean hasSchema() {
    return !columns.get(0).encoding.isRow();
  }

  Column column(int index) {
    if (hasSchema() && index < columns.size()) {
      return columns.get(index);
    }
    return fields != null ? fields.apply(index) : row().field(index);
  }

  /** The whole row, as a tuple or as a list of bytearrays. */
  Column row() {
    return hasSchema() ? Column.tuple(columns) : columns.get(0);
  }

  /** The whole row as a tuple. */
  Column tuple() {
    return Column.concatenation(Collections.singletonList(row()));
  }

  /** The columns of rows that have the fields of all these tuples or rows. */
  static List<Column> columnsOf(PlanBuilder plan, List<Column> tuples) {
    List<Column> fields = Column.concatenation(tuples).fields;
    if (fields != null) {
      return fields;
    }
    List<Expr> lists = new ArrayList<>();
    for (Column tuple : tuples) {
      if (tuple.encoding == ValueEncoding.BYTEARRAYS) {
        lists.add(tuple.expr);
      } else if (tuple.fields != null
          && Column.encodings(tuple.fields).stream().allMatch(ValueEncoding.BYTEARRAY::equals)) {
        lists.add(Expr.of(Type.BYTEARRAY, "list", Column.exprs(tuple.fields)));
      } else {
        return Collections.singletonList(Column.concatenation(tuples).asRow().defined(plan));
      }
    }
    Expr row = lists.size() == 1 ? lists.get(0) : Expr.of(Type.BYTEARRAY, "concatenate", lists);
    return Collections.singletonList(new Column(plan.define(row), ValueEncoding.BYTEARRAYS));
  }
}
