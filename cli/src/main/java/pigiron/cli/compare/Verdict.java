package pigiron.cli.compare;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.pig.data.DataBag;
import org.apache.pig.data.Tuple;

/** How one output of Pigiron's compares with stock's. */
final class Verdict {
  private final String location;
  private final List<String> differences = new ArrayList<>();
  private long closeRows;
  boolean hasSameFiles;

  Verdict(String location) {
    this.location = location;
  }

  boolean isDifferent() {
    return !differences.isEmpty();
  }

  void differsIn(String file) {
    differences.add("  The file " + file + " differs.");
  }

  /** Takes a row of the result of rows.pig. */
  void add(Tuple summary) throws IOException {
    Object kind = summary.get(1);
    if (kind.equals(Unmatched.CLOSE)) {
      closeRows = (Long) summary.get(2);
      return;
    }
    differences.add("  Rows only " + kind + ": " + summary.get(2) + ". The first:");
    for (Tuple first : (DataBag) summary.get(3)) {
      differences.add("    " + new String(((String) first.get(0)).getBytes(ISO_8859_1), UTF_8));
    }
  }

  List<String> describe() {
    String verdict;
    if (isDifferent()) {
      verdict = "DIFFERENT";
    } else if (closeRows > 0) {
      verdict = "same but for bag order or last digits (rows: " + closeRows + ")";
    } else {
      verdict = hasSameFiles ? "same files" : "same rows, in other files or another order";
    }
    List<String> lines = new ArrayList<>(differences);
    lines.add(0, location + ": " + verdict);
    return lines;
  }
}
