package pigiron.it.storage;

import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static pigiron.it.harness.Bytes.raw;
import static pigiron.it.harness.Script.script;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.io.compress.bzip2.CBZip2OutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;

/** Files that stock cannot read. */
class RecordsTest {
  private static final String COPY = "STORE a INTO '$out' USING PigStorage('|');";

  @ParameterizedTest
  @CsvSource({"true, 1", "true, 2", "true, 1000", "false, 7"})
  void recordsAreTheSameAtEverySplitSize(boolean planner, int splitSize) {
    String ctrlA = "NewPigStorage('\\u0001')";
    String comma = "NewPigStorage(',')";
    new Readings()
        .add("ctrlB", ctrlA, "1\1up\ndown\0022\1flat\2", "1|up\ndown", "2|flat")
        .add("newlineAfterEach", ctrlA, "1\1a\nb\2\n2\1c\2\n", "1|a\nb", "2|c")
        .add("editorsNewline", comma, "1,a\0022,b\2\n", "1|a", "2|b")
        .add("unterminated", comma, "1,a\0022,b", "1|a", "2|b")
        .add("lines", comma, "1,a\n2,b\n", "1|a", "2|b")
        .add("windows", comma, "1,a\r\n2,b", "1|a", "2|b")
        .add("hive", "NewPigStorage('\\u0001', '\\n')", "1\1a\2b\n2\1c\2d\n", "1|a\2b", "2|c\2d")
        .add("second", "NewPigStorage(',', '\\u001E')", "1,a\n\0362,b", "1|a\n", "2|b")
        .add(
            "crlf", "PigStorage(',', '-record=\\r\\n')", "1,p\nq\r\n2,r\rs\r\n", "1|p\nq", "2|r\rs")
        .add("space", "PigStorage(',', '-record=\\\\s')", "1,a 2,b", "1|a", "2|b")
        .add("mark", comma, "\357\273\2771,a\n", "1|a")
        .add("header", "PigStorage(',', '-record=; -header')", "id,v;1,a;2,b;", "1|a", "2|b")
        .add("title", "NewPigStorage(',', '-header=3')", "Sales\n\nid,v\n1,a\n", "1|a")
        .add("tag", "NewPigStorage(',', '</r>')", "a<</r>b</</r>c", "a<", "b</", "c")
        .add("prefix", "PigStorage(',', '-record=--=')", "x---=y--=z", "x-", "y", "z")
        .add("overlap", "NewPigStorage(',', '##')", "a###b##c##d", "a", "#b", "c", "d")
        .add("paragraphs", "NewPigStorage(',', '\\n\\n')", "a\n\n\nb\n\nc", "a", "\nb", "c")
        .check(planner, splitSize);
  }

  @Everywhere
  @ParameterizedTest
  @CsvSource({"true, 2", "false, 5"})
  void fieldsAreTheSameAtEverySplitSize(boolean planner, int splitSize) {
    new Readings()
        .add("two", "PigStorage(';;')", "1;;a;b;;z\n", "1|a;b|z")
        .add("thorn", "NewPigStorage('þ')", "1\303\276a\n", "1|a")
        .add("latin", "NewPigStorage('þ', '-charset=ISO-8859-1')", "1\376a\n", "1|a")
        .add("oneByte", "NewPigStorage('\\\\xFE')", "1\376a\n", "1|a")
        .add("stockThorn", "PigStorage('þ', '-record=;')", "1\376a;", "1|a")
        .add("western", "PigStorage(',', '-charset=windows-1252')", "1,caf\351\200\n", "1|café€")
        .add(
            "escaped",
            "PigStorage(',', '-escape=\\\\ -null=\\\\N')",
            "1,\\N,z\n2,\\\\N\n3,a\\,b\n4,a\\\nb\n5,,z\n",
            "1|NULL|z",
            "2|\\N",
            "3|a,b",
            "4|a\nb",
            "5||z")
        .add(
            "csv",
            "PigStorage(',', '-csv')",
            "1,\"a,\n\"\"b\"\"\",z\n2,\"\",y\n3,,x\n",
            "1|a,\n\"b\"|z",
            "2||y",
            "3|NULL|x")
        .add(
            "split_csv",
            "NewPigStorage(',', '-csv -singleline')",
            "\"1,\",a\r\n2,\"b\"",
            "1,|a",
            "2|b")
        .add("tagged", "NewPigStorage('::', '-tagFile -header')", "h\n1::a\n", "tagged|1|a")
        .check(planner, splitSize);
  }

  @Test
  void aHiveTableIsNotTakenForCtrlBRecords() {
    script("a = LOAD '$in/f' USING NewPigStorage('\\u0001');", COPY)
        .file("f", "1\1a\2b\n2\1c\2d\2e\n")
        .failsWith("in/f, at offset 3", "-record");
  }

  @ParameterizedTest
  @ValueSource(ints = {3 << 20, 64 << 20})
  void aCtrlBLongAfterTheStartIsAnErrorAtEverySplitSize(int splitSize) {
    String lines = String.join("", Collections.nCopies(1 << 20, "1,abc\n"));
    script("a = LOAD '$in/f' USING NewPigStorage(',');", COPY)
        .file("f", lines + "2,a\2b\n")
        .splitSize(splitSize)
        .failsWith("at offset " + (lines.length() + 3), "-record");
  }

  @Everywhere
  @Test
  void eachLoadOfAJoinKeepsItsOwnDelimiter() {
    script(
            "a = LOAD '$in/a' USING NewPigStorage(',') AS (id:int, text);",
            "b = LOAD '$in/b' USING PigStorage(',') AS (id:int, name);",
            "c = JOIN a BY id, b BY id;",
            "STORE c INTO '$out' USING PigStorage('|', '-escape=^');")
        .file("a", "\uFEFF1,up\ndown\0022,flat\2")
        .file("b", "\uFEFF1,x\n2,y\2z\n")
        .stores("1|up^ndown|1|x", "2|flat|2|y\2z");
  }

  /** Blocks of 100 kB end after each byte of a record in turn, so one cuts the delimiter. */
  @ParameterizedTest
  @CsvSource({"true, 9000", "false, 20000"})
  void bzip2IsSplitWhereverADelimiterLies(boolean planner, int splitSize) throws IOException {
    Script script =
        script(
            "a = LOAD '$in' USING NewPigStorage('=', '=>') AS (i:int, x);",
            "b = FOREACH a GENERATE i;",
            "STORE b INTO '$out' USING PigStorage();");
    List<String> numbers = IntStream.range(10000, 60000).mapToObj(i -> "" + i).collect(toList());
    List<String> expected = new ArrayList<>();
    for (int padding = 0; padding < "10000=x=>".length(); padding++) {
      ByteArrayOutputStream file = new ByteArrayOutputStream();
      file.write(raw("BZ"));
      try (OutputStream out = new CBZip2OutputStream(file, 1)) {
        out.write(raw("0=" + "abcdefghi".substring(0, padding) + "=>"));
        out.write(raw(String.join("=x=>", numbers) + "=x=>"));
      }
      script.file(padding + ".bz2", file.toByteArray());
      expected.add("0");
      expected.addAll(numbers);
    }
    script.set("mapreduce.input.fileinputformat.split.maxsize", splitSize);
    Modes.planner(script, planner).inAnyOrder().stores(expected);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRecordOverTheLimitFails(boolean planner) {
    Modes.planner(script("a = LOAD '$in/f' USING PigStorage(',', '-record=;');", COPY), planner)
        .file("f", "1,a;" + String.join("", Collections.nCopies(1000, "2,b\n")))
        .set("pigiron.record.max", "1k")
        .failsWith("in/f, at offset 4", "(';')", "1024 bytes", "pigiron.record.max");
  }

  @Test
  void anOpenQuoteIsAnError() {
    script("a = LOAD '$in/f' USING PigStorage(',', '-csv');", COPY)
        .file("f", "1,a\n2,\"b\n3,c\n")
        .failsWith("in/f, at offset 6", "never closed");
  }

  @Test
  void utf16IsRefusedByName() {
    script("a = LOAD '$in/f' USING NewPigStorage();", COPY)
        .file("f", raw("\377\3761\0\n\0"))
        .failsWith("UTF-16");
  }

  @ParameterizedTest
  @CsvSource({
    "PigStorage, -cvs, -cvs is not an option",
    "NewPigStorage, -header 2, is not an option",
    "NewPigStorage, -record=;, holds the record delimiter",
    "PigStorage, -charset=UTF-16, -charset=UTF-16 is not supported"
  })
  void badOptionsFailWhenTheScriptIsParsed(String storage, String options, String problem) {
    Run run =
        script("a = LOAD '$in/f' USING " + storage + "(';', '" + options + "');", COPY)
            .failsWith(problem, "The valid options are -record=D");
    assertEquals(Collections.emptyList(), run.jobs());
  }

  @Test
  void raggedRowsAndBadValuesAreCounted() {
    Run run =
        script("a = LOAD '$in/f' USING PigStorage(',') AS (i:int, d:double, b:boolean);", COPY)
            .file("f", "1,1,true\n2\n3,3,,3\nx,y,yes\n\n99999999999,6,\n0x1z,7,\n")
            .sameAsStock();
    assertEquals(2, run.counter("SHORT_ROWS"));
    assertEquals(1, run.counter("LONG_ROWS"));
    assertEquals(5, run.counter("BAD_VALUES"));
  }
}
