package pigiron.translate;

import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.pig.newplan.logical.relational.LOCogroup;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.values.Type;

/** The output of an operator that runs natively: a node for its rows, and its columns. */
final class Relation {
  /**
   * The engine recurses through nodes and expressions on the JVM's stack, which it must not
   * overflow.
   */
  static final int DEEPEST = 136;

  final int node;

  /**
   * Without a schema there is one column, which holds the whole row. A GROUP's bag is not among
   * them.
   */
  final List<Column> columns;

  /** How many steps there are from here down to a LOAD, or to rows from Pig. */
  final int depth;

  /** Where a row without a schema is still the record that was read, each field by its number. */
  @Nullable IntFunction<Expr> fields;

  /** If this is a GROUP whose bag has not been used up, that GROUP. */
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
    relation.fields = fields;
    relation.grouping = grouping;
    return relation;
  }

  /** The same, after a node that stock Pig shuffles for. */
  Relation shuffled(int next) throws Unsupported {
    Relation relation = then(next, Column.map(columns, Column::shuffled));
    relation.fields = fields;
    relation.grouping = grouping;
    return relation;
  }

  /** Other columns, on these rows or on those of a node above this one. */
  Relation then(int next, List<Column> nextColumns) throws Unsupported {
    return new Relation(next, nextColumns, Collections.singletonList(this));
  }

  boolean hasSchema() {
    return !columns.get(0).encoding().isRow();
  }

  /** This relation, for an operator that takes its rows whole. */
  Relation whole() throws Unsupported {
    if (grouping != null) {
      throw new Unsupported(Grouping.BAG_IS_NEEDED);
    }
    return this;
  }

  Column column(int index) throws Unsupported {
    if (hasSchema()) {
      return (index < columns.size() ? this : whole()).columns.get(index);
    }
    Column row = columns.get(0);
    Expr field =
        fields != null
            ? fields.apply(index)
            : Expr.of(Type.BYTEARRAY, Json.object("item", index), row.expr);
    Column item = new Column(field, row.encoding().item());
    return row.codec.isSettled() ? item : item.shuffled();
  }

  /** What a GROUP was made of. */
  static final class Grouping {
    static final String BAG_IS_NEEDED =
        "the script needs its bags whole, not only aggregates or the first rows of each";

    /** The bag's place among a GROUP's columns. */
    static final int BAG = 1;

    final LOCogroup op;
    final Relation rows;
    final Key key;

    /** Whether a FILTER has dropped some of the groups. */
    boolean isFiltered;

    Grouping(LOCogroup op, Relation rows, Key key) {
      this.op = op;
      this.rows = rows;
      this.key = key;
    }

    Grouping filtered() {
      Grouping filtered = new Grouping(op, rows, key);
      filtered.isFiltered = true;
      return filtered;
    }
  }
}
