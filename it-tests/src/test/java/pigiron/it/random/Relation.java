package pigiron.it.random;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** What the generator knows of an alias. Its first column always holds keys. */
final class Relation {
  final String alias;
  final List<Column> columns;
  final boolean hasSchema;

  /** Roughly the rows for a usual key and for the hottest, so that chains of joins stay small. */
  final double rowsPerKey;

  final double hotRows;

  Relation(
      String alias, List<Column> columns, boolean hasSchema, double rowsPerKey, double hotRows) {
    this.alias = alias;
    this.columns = columns;
    this.hasSchema = hasSchema;
    this.rowsPerKey = rowsPerKey;
    this.hotRows = hotRows;
  }

  /** Some of the same rows under another name. */
  Relation as(String newAlias) {
    return new Relation(newAlias, columns, hasSchema, rowsPerKey, hotRows);
  }

  /** As many rows, with other columns. */
  Relation as(String newAlias, List<Column> newColumns) {
    return new Relation(newAlias, newColumns, true, rowsPerKey, hotRows);
  }

  /** The positions of the columns that hold keys. */
  List<Integer> keyPositions() {
    List<Integer> positions = new ArrayList<>(positions(Column.Kind.NUMBER));
    positions.addAll(positions(Column.Kind.WORD));
    return positions;
  }

  /** The positions of the columns of a kind. */
  List<Integer> positions(Column.Kind kind) {
    return IntStream.range(0, columns.size())
        .filter(position -> columns.get(position).kind == kind)
        .boxed()
        .collect(toList());
  }
}
