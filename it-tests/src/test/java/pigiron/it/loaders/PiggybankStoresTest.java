package pigiron.it.loaders;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static pigiron.it.harness.Bytes.raw;
import static pigiron.it.harness.Script.script;

import java.util.Arrays;
import java.util.Iterator;
import org.apache.pig.data.Tuple;
import org.junit.jupiter.api.Test;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.Script;

/** Storing through CSVExcelStorage and MultiStorage. */
class PiggybankStoresTest {
  private static final String EXCEL = "org.apache.pig.piggybank.storage.CSVExcelStorage";
  private static final String MULTI = "org.apache.pig.piggybank.storage.MultiStorage";

  /** A record ends in a hash, so that values can hold line ends. */
  private static Script storing(String... statements) {
    return script(
            "a = LOAD '$in/a' USING PigStorage('|')",
            "  AS (k:int, x:double, bytes, t:datetime, n:bigdecimal, s:chararray);",
            String.join("\n", statements))
        .set("textinputformat.record.delimiter", "#")
        .file(
            "a",
            raw(
                "1|1.5|a,\377b|2020-01-02T03:04:05.000Z|1.50|say \"hi\"#"
                    + "2|1e10|\"|||\n\nup\n\n\ndown\r\nend\r#"
                    + "|||||#"
                    + "1|-0.0|caf\303\251\n||1e3|a/b.c#"
                    + "2|3|x;y|||\"\r\n,#"));
  }

  private static String store(String alias, String name, String storer, String arguments) {
    return String.format("STORE %s INTO '$out/%s' USING %s(%s);", alias, name, storer, arguments);
  }

  @Test
  void csvIsQuotedAsPiggybankDoes() {
    storing(
            "emptied = FOREACH a GENERATE k, SUBSTRING(s, 0, 0);",
            "none = FILTER a BY k > 9;",
            store("a", "plain", EXCEL, ""),
            store("a", "dots", EXCEL, "'.', 'YES_MULTILINE', 'UNIX', 'WRITE_OUTPUT_HEADER'"),
            store("a", "windows", EXCEL, "';', 'YES_MULTILINE', 'WINDOWS'"),
            store("a", "unquoted", EXCEL, "'\\\\t', 'NO_MULTILINE', 'WINDOWS'"),
            store(
                "emptied",
                "emptied",
                EXCEL,
                "',', 'NO_MULTILINE', 'WINDOWS', 'WRITE_OUTPUT_HEADER'"),
            store("none", "none", EXCEL, "',', 'NO_MULTILINE', 'UNIX', 'WRITE_OUTPUT_HEADER'"))
        .sameAsStock();
  }

  @Test
  void multiStorageGetsItsKeysAndWholeLines() {
    storing(
            store("a", "one", MULTI, "'$out/one', '0'"),
            store("a", "two", MULTI, "'$out/two', '1,0', 'none', ',', 'true'"),
            "keyLast = FOREACH a GENERATE s, k;",
            store("keyLast", "last", MULTI, "'$out/last', '1', 'none', ',', 'true'"))
        .sameAsStock();
  }

  /** Whether the branches store side by side shows in the parts' names. */
  @Test
  @Everywhere
  void aUnionHasStocksPartsUnderAListOfStorers() {
    script(
            "a = LOAD '$in/a' USING PigStorage() AS (k:int, s:chararray);",
            "b = LOAD '$in/b' USING PigStorage() AS (k:int, s:chararray);",
            "u = UNION a, b;",
            store("u", "csv", EXCEL, "',', 'NO_MULTILINE', 'UNIX', 'WRITE_OUTPUT_HEADER'"),
            store("u", "text", "PigStorage", ""))
        .set("pig.tez.opt.union.supported.storefuncs", EXCEL)
        .file("a", "1\tx,y\n")
        .file("b", "1\tx,y\n")
        .sameAsStock();
  }

  @Test
  void aProgramGetsItsResultsBackThroughPiggybank() {
    script("")
        .file("a", "1\tx,\"y\n")
        .then((server, directory) -> {
          server.registerQuery(
              "a = LOAD '" + directory + "/in/a' USING PigStorage() AS (k:int, s:chararray);");
          Iterator<Tuple> rows = server.store("a", directory + "/out", EXCEL).getResults();
          assertEquals(Arrays.asList(1, "x,\"y").toString(), rows.next().getAll().toString());
        })
        .stores("1,\"x,\"\"y\"");
  }
}
