package pigiron.it.storage;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.harness.Bytes.compressed;
import static pigiron.it.harness.Bytes.raw;
import static pigiron.it.harness.Script.script;

import java.util.Arrays;
import java.util.Collections;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;

/** Under the name PigStorage, whatever stock accepts gives stock's files. */
class DropInTest {
  private static final String ROWS = "3\tc\t3.5\n1\ta\t1.5\n2\tb\t2.5\n";
  private static final String LOAD =
      "a = LOAD '$in/f' USING PigStorage() AS (i:int, s:chararray, d:double);";
  private static final String STORE = "STORE a INTO '$out' USING PigStorage('|');";

  /** Copies each location, given with what follows it in a LOAD, in one job. */
  private static Script copying(String... loads) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < loads.length; i++) {
      text.append("r" + i + " = LOAD " + loads[i] + ";\n");
    }
    String aliases = IntStream.range(0, loads.length).mapToObj(i -> "r" + i).collect(joining(", "));
    return script(text + "a = UNION " + aliases + ";", STORE).inAnyOrder();
  }

  private static String lines(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> i * 7919 % count + "\tv" + i + "\n")
        .collect(joining());
  }

  @Test
  void everyFormOfDelimiter() {
    copying(
            Stream.of(
                    "",
                    "()",
                    "(',')",
                    "('\\t')",
                    "('\\\\t')",
                    "('\\\\tail')",
                    "('\\u0010')",
                    "('\\\\u0016')",
                    "('\\\\x110')",
                    "('€')",
                    "('§')",
                    "('\\\\')",
                    "('\\'')",
                    "('\\',\\'')",
                    "(',', '')",
                    "(',', 'word --noschema')")
                .map(arguments -> "'$in/f' USING PigStorage" + arguments + " AS (x, y)")
                .toArray(String[]::new))
        .file("f", "a,b\tc\20d€e§f\\g'h\n")
        .sameAsStock();
  }

  @Test
  void lineEndsMarksAndRaggedRows() {
    copying("'$in/*' USING PigStorage(',')", "'$in/{ends,ragged}' USING PigStorage(',') AS (x, y)")
        .file("ends", "\uFEFF1,a\r\n\n2,b\r3,c\n\uFEFF4,\2d")
        .file("ragged", "1\n,\n1,2,3\n \"q,r\" ,\\N\n")
        .file("mark", "\uFEFF")
        .file("empty", "")
        .set("mapreduce.input.fileinputformat.split.maxsize", 4)
        
        .sameAsStock();
  }

  @Test
  void globsListsAndDirectories() {
    copying("'$in/d' USING PigStorage()", "'$in/d/{a,e}*, $in/d/a' USING PigStorage()")
        .file("d/a", "1\n")
        .file("d/e/deep/b", "2\n")
        .file("d/_hidden", "3\n")
        .file("d/e/.hidden/c", "4\n")
        .sameAsStock();
  }

  @Test
  void aMissingPathFails() {
    script("a = LOAD '$in/f,$in/none' USING PigStorage();", STORE)
        .file("f", ROWS)
        .failsWith("in/none");
  }

  @ParameterizedTest
  @ValueSource(ints = {700, 100000})
  void splitsAreCombinedAsStockCombinesThem(int size) {
    script("a = LOAD '$in/f' USING PigStorage();", STORE)
        .file("f", lines(300))
        .set("mapreduce.input.fileinputformat.split.maxsize", 300)
        .set("pig.maxCombinedSplitSize", size)
        .sameAsStock();
  }

  @Test
  void theJobsRecordDelimiterAndLongestLine() {
    script("a = LOAD '$in/f' USING PigStorage(',');", STORE)
        .file("f", "1,a\nb<>2,much too long<>3,c\r<>\n")
        .set("textinputformat.record.delimiter", "<>")
        .set("mapreduce.input.linerecordreader.line.maxlength", 12)
        .sameAsStock();
  }

  @Everywhere
  @Test
  void allTypes() {
    script(
            "a = LOAD '$in/f' USING PigStorage() AS (i:int, l:long, f:float, d:double, b:boolean,",
            "  s:chararray, w:datetime, n:biginteger, m:bigdecimal, t:(x:int, y:chararray),",
            "  g:{(x:long)}, p:[int], u:[]);",
            STORE)
        .file(
            "f",
            raw(
                "1\t2L\t1.5f\t2e23\tTRUE\t\303\251\t2024-01-02T03:04:05Z\t+12\t1E+3\t(1,a,b)"
                    + "\t{(1),(x)}\t[k#1]\t[k#v,j#]\n"
                    + " 12 \t1.9\t0x1p4\tNaN\t1\t\355\240\200\t20240101\t-0\t1.50\t(1)\t{1,2}\t[]"
                    + "\t[#]\n"
                    + "2147483648\tinf\t-\t1e-4\tfalse\t\377\tnever\t\t\t\t{\t[k#x]\t\n"))
        .sameAsStock();
  }

  @Test
  void codecsInAndOut() {
    byte[] member = compressed(".gz", ROWS);
    byte[] members = Arrays.copyOf(member, 2 * member.length);
    System.arraycopy(member, 0, members, member.length, member.length);
    script(
            "a = LOAD '$in' USING PigStorage();",
            "STORE a INTO '$out/o.gz' USING PigStorage();",
            "STORE a INTO '$out/o.bz2' USING PigStorage();",
            "STORE a INTO '$out/o.bz' USING PigStorage();")
        .file("f.gz", members)
        .file("f.bz2", compressed(".bz2", "\uFEFF" + ROWS))
        .file("f.deflate", compressed(".deflate", ROWS))
        .file("f.snappy", compressed(".snappy", ROWS))
        .sameAsStock();
  }

  @Test
  void bzip2IsSplitAndTheOutputCodecCanBeSet() {
    Run run =
        script("a = LOAD '$in/f.bz2' USING PigStorage();", STORE)
            .file("f.bz2", compressed(".bz2", lines(100000)))
            .splitSize(200000)
            .set("output.compression.enabled", true)
            .set("output.compression.codec", "org.apache.hadoop.io.compress.DefaultCodec")
            .sameAsStock();
    assertTrue(run.parts().stream().filter(part -> !part.isEmpty()).count() > 1);
  }

  @Test
  void pigsOwnBzip2ReaderCanBeChosen() {
    script("a = LOAD '$in/f.bz2' USING PigStorage();", STORE)
        .file("f.bz2", compressed(".bz2", "\uFEFF" + ROWS))
        .set("pig.bzip.use.hadoop.inputformat", false)
        .leftToPig("LOAD a", "pig.bzip")
        .leftToPig("STORE", "")
        .sameAsStock();
  }

  @Test
  void aTruncatedFileFails() {
    script("a = LOAD '$in/f.gz' USING PigStorage();", STORE)
        .file("f.gz", Arrays.copyOf(compressed(".gz", lines(1000)), 500))
        .failsWith("Cannot read", "f.gz");
  }

  @Test
  void tags() {
    copying(
            "'$in' USING PigStorage(',', '-tagFile')",
            "'$in/' USING PigStorage(',', '-tagPath') AS (path, x)",
            "'$in/f' USING PigStorage(',', '-tagsource')",
            "'$in/g' USING PigStorage(',', '-tagPath -tagFile')")
        .file("f", "1,a\n")
        .file("g", "2,b,c\n")
        
        .sameAsStock();
  }

  /** Stock 0.17 returns the wrong columns. */
  @Everywhere
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void tagsSurvivePruning(boolean planner) {
    Script script =
        script(
            "t = LOAD '$in/f' USING PigStorage('\\t', '-tagFile') AS (file, i, s, d);",
            "a = FOREACH t GENERATE d, i;",
            STORE);
    Modes.planner(script, planner).file("f", ROWS).stores("3.5|3", "1.5|1", "2.5|2");
  }

  @Test
  void storedSchemas() {
    script(
            LOAD,
            "b = FOREACH a GENERATE i, s, d * 2, TOTUPLE(i, s) AS t;",
            "STORE b INTO '$out/s' USING PigStorage(';', '-schema');",
            "exec;",
            "c = LOAD '$out/s' USING PigStorage(';');",
            "DESCRIBE c;",
            "pruned = FOREACH c GENERATE t.s, $2 + 1;",
            "STORE pruned INTO '$out/pruned' USING PigStorage();",
            "d = LOAD '$out/s/part*' USING PigStorage(';', '-schema') AS (w:long, x, y:int, z);",
            "STORE d INTO '$out/recast' USING PigStorage();",
            "e = LOAD '$out/s' USING PigStorage(';', '-schema -noschema');",
            "DESCRIBE e;",
            "f = LOAD '$out/s' USING PigStorage(';', '-tagFile');",
            "STORE f INTO '$out/tagged' USING PigStorage(',', '-schema');")
        .file("f", ROWS + "4\n")
        
        .sameAsStock();
  }

  @Test
  void aStoredSchemaPadsAndCuts() {
    script("a = LOAD '$in' USING PigStorage(',');", STORE)
        .file(
            ".pig_schema",
            "{\"fields\":[{\"name\":\"i\",\"type\":10},{\"name\":\"s\",\"type\":55}]}")
        .file(".pig_header", "never,read\n")
        .file("f", "1\n2,b,c\nx,\n")
        .sameAsStock();
  }

  @Test
  void aSchemaThatIsAskedForMustExist() {
    script("a = LOAD '$in/f' USING PigStorage(',', '-schema');", STORE)
        .file("f", ROWS)
        .failsWith("Could not find schema file");
  }

  @Test
  void orderLimitPruningAndSeveralQueries() {
    script(
            LOAD,
            "b = ORDER a BY i DESC PARALLEL 2;",
            "STORE b INTO '$out/ordered' USING PigStorage();",
            "c = LIMIT a 2;",
            "STORE c INTO '$out/limited' USING PigStorage();",
            "d = LOAD '$out/ordered' USING PigStorage() AS (i, s, d);",
            "e = FOREACH d GENERATE s;",
            "STORE e INTO '$out/pruned' USING PigStorage();")
        .file("f", lines(500))
        .inAnyOrder()
        .sameAsStock();
  }

  /** Stock loses these arguments when it rebuilds the loader for its sampler or its index. */
  @Everywhere
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void backslashesAndQuotesSurviveOrderAndMergeJoins(boolean planner) {
    Script script =
        script(
            "a = LOAD '$in/quote' USING PigStorage('\\'') AS (i:int, s);",
            "b = LOAD '$in/backslash' USING PigStorage('\\\\') AS (i:int, s);",
            "c = LOAD '$in/escape' USING NewPigStorage(',', '-escape=\\\\') AS (i:int, s);",
            "ab = JOIN a BY i, b BY i USING 'merge';",
            "STORE ab INTO '$out/ab' USING PigStorage('|');",
            "exec;",
            "ac = JOIN a BY i, c BY i USING 'merge';",
            "STORE ac INTO '$out/ac' USING PigStorage('|');",
            "exec;",
            "u = LOAD '$in/quote' USING PigStorage('\\'');",
            "o = ORDER u BY $1 DESC;",
            "STORE o INTO '$out/o' USING PigStorage('|');");
    Run run =
        Modes.planner(script, planner)
            .file("quote", "1'a\n2'b\n")
            .file("backslash", "1\\x\n")
            .file("escape", "2,y\\,z\n")
            .succeeds();
    assertEquals(Collections.singletonList("1|a|1|x"), run.rows("ab"));
    assertEquals(Collections.singletonList("2|b|2|y,z"), run.rows("ac"));
    assertEquals(Arrays.asList("2|b", "1|a"), run.rows("o"));
  }

  /** Stock returns a wrong column, and with a stored schema no rows. */
  @Test
  void theRightSideOfAMergeJoinIsPrunedAndTyped() {
    script(
            "l = LOAD '$in/l' USING PigStorage(',') AS (i:int);",
            "r = LOAD '$in/r' USING PigStorage(',');",
            "j = JOIN l BY i, r BY i USING 'merge';",
            "a = FOREACH j GENERATE l::i, y;",
            STORE)
        .file("l", "1\n2\n")
        .file("r/f", "2,x,y\n")
        .file(
            "r/.pig_schema",
            "{\"fields\":[{\"name\":\"i\",\"type\":10},{\"name\":\"x\",\"type\":55},{\"name\":\"y\",\"type\":55}]}")
        .stores("2|y");
  }

  @Test
  void fetchAndIllustrateReadInTheClient() {
    Run run =
        script(
                "a = LOAD '$in/f' USING NewPigStorage(',') AS (i:int, s:chararray);",
                "b = LIMIT a 1;",
                "DUMP b;",
                "c = FILTER a BY i == 2;",
                "ILLUSTRATE c;")
            .file("f", "1,up\ndown\0022,flat\2")
            .set("opt.fetch", true)
            .withoutPlanner()
            .partlyNative()
            .succeeds();
    assertTrue(run.printed().startsWith("(1,up\ndown)\n"), run.printed());
    assertTrue(run.printed().matches("(?s).*\\| 2 +\\| flat +\\|.*"), run.printed());
  }

  @Test
  void piggybanksSubclassesWorkBesideOurs() {
    script(
            "x = LOAD '$in/f' USING PigStorage(',') AS (i, s);",
            "y = LOAD '$in/g' USING org.apache.pig.piggybank.storage.CSVExcelStorage() AS (i, s);",
            "u = UNION x, y;",
            "a = FOREACH u GENERATE (int) i + 1, (chararray) s;",
            "STORE a INTO '$out/ours' USING PigStorage();",
            "STORE a INTO '$out/theirs' USING org.apache.pig.piggybank.storage.CSVExcelStorage();")
        .file("f", "1,a\n")
        .file("g", "2,\"b,c\"\n")
        .inAnyOrder()
        .leftToPig("LOAD y", "CSVExcelStorage")
        .leftToPig("FOREACH", "come from Pig")
        .leftToPig("UNION u", "come from Pig")
        .leftToPig("SPLIT a", "come from Pig")
        .leftToPig("STORE", "")
        .sameAsStock();
  }

  @Test
  void theDefaultFunctionsCanBeOurs() {
    script(
            "SET pig.default.load.func NewPigStorage;",
            "SET pig.default.store.func PigStorage;",
            "a = LOAD '$in/f' AS (i:int, s);",
            "STORE a INTO '$out';")
        .file("f", "1\tup\ndown\0022\tflat\2")
        .stores("1\tup", "down", "2\tflat");
  }

  @Test
  void theDefaultStoreFunctionChecksItsValues() {
    script(
            "SET pig.default.store.func NewPigStorage;",
            "a = LOAD '$in/f' USING org.apache.pig.builtin.PigStorage(',');",
            "STORE a INTO '$out';")
        .file("f", "1,a\tb\n")
        .failsWith("would not load back");
  }
}
