package pigiron.it.loaders;

import static pigiron.it.harness.Bytes.raw;
import static pigiron.it.harness.Script.script;
import static pigiron.it.joins.Tables.rows;
import static pigiron.it.loaders.Loaders.name;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import pigiron.it.harness.Script;

/** CSVExcelStorage and CSVLoader, whose faults are kept. */
class PiggybankTest {
  private static final String EXCEL = "org.apache.pig.piggybank.storage.CSVExcelStorage";
  private static final String PLAIN = "org.apache.pig.piggybank.storage.CSVLoader";
  private static final String HEADED = EXCEL + "(',', 'NO_MULTILINE', 'UNIX', 'SKIP_INPUT_HEADER')";

  /** Every text of up to this many of the characters, each with a line end. */
  private static String everyLine(String characters, int longest) {
    List<String> lines = new ArrayList<>(Collections.singleton(""));
    for (int i = 0; lines.get(i).length() < longest; i++) {
      for (int at = 0; at < characters.length(); at++) {
        lines.add(lines.get(i) + characters.charAt(at));
      }
    }
    return String.join("\n", lines) + "\n";
  }

  /** Stores each loader's rows whole, and some columns in a way that tells empty from null. */
  private static Script loading(String... loaders) {
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < loaders.length; i++) {
      String text =
          "whole# = LOAD '$in/a' USING %1$s; STORE whole# INTO '$out/whole#' USING PigStorage('|');"
              + "typed# = LOAD '$in/a' USING %1$s AS (a:chararray, b, c, d);"
              + "some# = FOREACH typed# GENERATE SIZE(a), SIZE(c), c;"
              + "STORE some# INTO '$out/some#' USING PigStorage('|');";
      lines.add(text.replace("%1$s", loaders[i]).replace("#", "" + i).replace(";", ";\n"));
    }
    return script(lines.toArray(new String[0]));
  }

  @Test
  void quotesInEveryPlace() {
    loading(PLAIN + "()", HEADED, EXCEL + "(',', 'YES_MULTILINE')")
        .file("a", "a,a\na,a\na,a\n" + everyLine("a,\"", 7))
        .sameAsStock();
  }

  /** The file has many batches, and records that lie across their ends and those of splits. */
  @Test
  void recordsOfSeveralLinesAreCutBySplitsAsStocksAre() {
    String longValue = rows(1000, i -> "line;" + i);
    loading(name(Loaders.Semicolons.class) + "()")
        .file(
            "a",
            "0;\"" + longValue + "\";x;y\n" + rows(1500, i -> i + ";\"a;b\";\"up\r\n\"\"down\n\";"))
        .splitSize(12_000)
        .sameAsStock();
  }

  @Test
  void emptyFieldsAreCastAndBytesAreKept() {
    script(
            "a = LOAD '$in/a' USING " + HEADED + " AS (k:int, x:double, s:chararray, b:boolean);",
            "b = LOAD '$in/a' USING " + PLAIN + "() AS (k:int, x:float, s, t:datetime);",
            "j = JOIN a BY k LEFT, b BY k USING 'replicated';",
            "pruned = FOREACH j GENERATE a::x, a::s, a::b, t;",
            "STORE pruned INTO '$out' USING PigStorage();")
        .file(
            "a",
            raw(
                "\357\273\277k,\377\r\n1,\"2.5\",\"caf\303\251, \377\",\r\n2,,,\n,\"\",\"\"\n"
                    + "k,\376\n\n3,1e3,\"x\",\"2020-01-02\""))
        .sameAsStock();
  }

  @Test
  void theHeadersOfSeveralFilesAreLeftToPiggybank() {
    script("a = LOAD '$in' USING " + HEADED + ";", "STORE a INTO '$out' USING PigStorage();")
        .file("a", "k,v\n1,one\n")
        .file("b", "2,b\n")
        .leftToPig("LOAD a", "skips the headers of only those files")
        .leftToPig("STORE", "which Pig runs")
        .sameAsStock();
  }
}
