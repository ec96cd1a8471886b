package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.pig.FuncSpec;
import org.apache.pig.LoadFunc;
import org.apache.pig.data.DataType;
import org.apache.pig.impl.util.StorageUtil;
import org.apache.pig.newplan.logical.relational.LOStore;
import pigiron.internals.Internals;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.runtime.exchange.OutputDecoder;
import pigiron.storage.CsvExcelStorage;
import pigiron.values.ArgumentAdapter;
import pigiron.values.Type;
import pigiron.values.ValueEncoding;

/** Formats rows natively for Piggybank's CSVExcelStorage and MultiStorage. */
final class PiggybankStores {
  private static final String MULTI = "org.apache.pig.piggybank.storage.MultiStorage";

  /** What takes the place of the user's storer, and how it gets the stage's output. */
  static final class StandIn {
    final FuncSpec storer;
    final OutputDecoder decoder;

    StandIn(FuncSpec storer, OutputDecoder.Kind kind, List<ValueEncoding> columns) {
      this.storer = storer;
      this.decoder = new OutputDecoder(kind, columns);
    }
  }

  private PiggybankStores() {}

  static boolean isKnown(LOStore op) {
    String name = op.getStoreFunc().getClass().getName();
    return name.equals(CsvExcelStorage.PIGGYBANKS) || name.equals(MULTI);
  }

  /** Ends the plan in an output for a STORE that {@link #isKnown}. */
  static StandIn store(PlanBuilder plan, LOStore op, Relation rows)
      throws Unsupported, IOException {
    for (Column column : rows.columns) {
      byte type = column.shape.type;
      boolean isFlat =
          column.encoding.isSimple()
              || type == DataType.DATETIME
              || type == DataType.BIGINTEGER
              || type == DataType.BIGDECIMAL;
      if (!isFlat) {
        throw refusal(op, "its rows have no schema, or may hold tuples, bags or maps");
      }
    }
    return op.getStoreFunc().getClass().getName().equals(MULTI)
        ? byKeys(plan, op, rows)
        : asCsv(plan, op, rows);
  }

  private static StandIn asCsv(PlanBuilder plan, LOStore op, Relation rows)
      throws Unsupported, IOException {
    LoadFunc storer = (LoadFunc) op.getStoreFunc();
    Class<?> csv = storer.getClass();
    if (!PiggybankRelease.quotesAsKnown(csv)) {
      throw refusal(op, "it does not write as that of Piggybank 0.17 does");
    }
    byte delimiter = (Byte) Internals.loaderField(csv, "fieldDelimiter", storer);
    // A lone surrogate is printed as a question mark, which Piggybank would not have quoted.
    if (delimiter < 0 || "\"\r\n?".indexOf(delimiter) >= 0) {
      throw refusal(op, "its delimiter is an unusual one");
    }
    List<Expr> fields = new ArrayList<>();
    for (Column column : rows.columns) {
      Object quoting =
          Json.object(
              "delimiter",
              (int) delimiter,
              "isMultiline",
              Piggybank.setting(csv, storer, "multilineTreatment").equals("YES"),
              "lineEnds",
              Piggybank.setting(csv, storer, "eolTreatment"),
              "isLast",
              fields.size() == rows.columns.size() - 1);
      // Piggybank stores a bytearray as the string that it decodes to.
      Column value =
          column.encoding == ValueEncoding.BYTEARRAY
              ? new Column(column.expr.castTo(Type.CHARARRAY), ValueEncoding.CHARARRAY)
              : column;
      fields.add(Expr.of(Type.BYTEARRAY, Json.object("quoteCsv", quoting), printed(plan, value)));
    }
    plan.toText(rows.node, fields, false, TextLoad.delimitedBy(delimiter));
    return new StandIn(
        CsvExcelStorage.spec(op.getOutputSpec().getFuncSpec()),
        OutputDecoder.Kind.TEXT,
        Collections.emptyList());
  }

  /**
   * MultiStorage itself still names and writes the files. It is given each row's keys and then its
   * whole line as one field, and is told to leave the keys out.
   */
  private static StandIn byKeys(PlanBuilder plan, LOStore op, Relation rows)
      throws Unsupported, IOException {
    if (!PiggybankRelease.removesKeysAsKnown(op.getStoreFunc().getClass())) {
      throw refusal(op, "it does not write as that of Piggybank 0.17 does");
    }
    String[] arguments = {"", "", "none", "\\t", "false"};
    String[] given = op.getOutputSpec().getFuncSpec().getCtorArgs();
    System.arraycopy(given, 0, arguments, 0, given.length);
    List<Integer> keys =
        Arrays.stream(arguments[1].split(",", 0))
            .map(Integer::valueOf)
            .collect(Collectors.toList());
    int width = rows.columns.size();
    if (keys.isEmpty() || keys.stream().anyMatch(key -> key < 0 || key >= width)) {
      throw refusal(op, "its rows have no field " + arguments[1]);
    }
    List<Expr> fields = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      if (!Boolean.parseBoolean(arguments[4]) || !keys.contains(i)) {
        fields.add(printed(plan, rows.columns.get(i)));
      } else if (i == width - 1) {
        // If it is the last field that is removed, the delimiter before it stays.
        fields.add(Expr.text(Type.BYTEARRAY, new byte[0]));
      }
    }
    byte[] delimiter = {StorageUtil.parseFieldDel(arguments[3])};
    List<Column> columns = keys.stream().map(rows.columns::get).collect(Collectors.toList());
    Expr line = Expr.of(Type.BYTEARRAY, Json.object("delimit", delimiter), fields);
    columns.add(new Column(line, ValueEncoding.BYTEARRAY));
    plan.toPig(rows.node, Column.exprs(columns), false);
    arguments[1] =
        IntStream.range(0, keys.size())
            .mapToObj(Integer::toString)
            .collect(Collectors.joining(","));
    arguments[4] = "true";
    return new StandIn(
        new FuncSpec(MULTI, arguments), OutputDecoder.Kind.ROWS, Column.encodings(columns));
  }

  private static Expr printed(PlanBuilder plan, Column column) {
    if (!column.encoding.isSimple()) {
      return column.adapted(plan, ArgumentAdapter.NONE, ValueEncoding.PRINTED);
    }
    return column.expr.type == Type.BYTEARRAY
        ? column.expr
        : Expr.of(Type.BYTEARRAY, "print", column.expr);
  }

  private static Unsupported refusal(LOStore op, String why) {
    return new Unsupported(
        "its storer is " + op.getStoreFunc().getClass().getName() + ", and " + why);
  }
}
