package pigiron.planner;

import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import pigiron.plan.Expr;
import pigiron.rows.Encoding;
import pigiron.rows.Form;
import pigiron.rows.Routine;

/** One column of a native relation. */
final class Column {
  final Expr expr;
  final Encoding encoding;

  Column(Expr expr, Encoding encoding) {
    this.expr = expr;
    this.encoding = encoding;
  }

  Column(Expr expr, Form form) {
    this(expr, new Encoding(form));
  }

  /** A column of the rows or blocks that a stage is fed. */
  static Column given(Encoding encoding) {
    return new Column(Expr.of(encoding.form.type, "given"), encoding);
  }

  Form form() {
    return encoding.form;
  }

  /** The same values in another form, by way of the JVM unless the bytes are the same. */
  Column as(Form form) {
    boolean isSame =
        form == form()
            || (form() == Form.BYTEARRAY && (form == Form.OPAQUE || form == Form.PRINTED))
            || (form() == Form.BYTEARRAYS && form.isRow());
    if (isSame && encoding.isSettled()) {
      return new Column(expr, form);
    }
    Routine change = new Routine(null, true, Collections.singletonList(encoding), form);
    return new Column(
        Expr.call(form.type, "", change, Collections.singletonList(expr.reference())), form);
  }

  static List<Encoding> encodings(List<Column> columns) {
    return columns.stream().map(column -> column.encoding).collect(Collectors.toList());
  }

  static List<Expr> exprs(List<Column> columns) {
    return columns.stream().map(column -> column.expr).collect(Collectors.toList());
  }
}
