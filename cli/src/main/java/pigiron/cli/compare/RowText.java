package pigiron.cli.compare;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.StringJoiner;
import org.apache.pig.EvalFunc;
import org.apache.pig.data.DataByteArray;
import org.apache.pig.data.Tuple;

/** A row as text, with one character for each byte, so that bytes that are no UTF-8 count too. */
public final class RowText extends EvalFunc<String> {
  @Override
  public String exec(Tuple row) {
    StringJoiner text = new StringJoiner("\t");
    for (Object field : row.getAll()) {
      byte[] bytes =
          field instanceof DataByteArray
              ? ((DataByteArray) field).get()
              : String.valueOf(field).getBytes(UTF_8);
      // An empty line of text loads as one null.
      text.add(field == null && row.size() == 1 ? "" : new String(bytes, ISO_8859_1));
    }
    return text.toString();
  }
}
