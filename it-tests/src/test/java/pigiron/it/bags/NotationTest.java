package pigiron.it.bags;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static pigiron.it.harness.Script.script;
import static pigiron.it.joins.Tables.rows;

import org.junit.jupiter.api.Test;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.Script;
import pigiron.it.random.Dice;

/** Tuples, bags and maps in Pig's text notation, well formed and not. */
@Everywhere
class NotationTest {
  private static final String[] WELL_FORMED = {
    "(1,a b,2.5)",
    "(x,(y,z),{(1)})",
    "{(1,é),(,),(3,c)}",
    "{(a),(b,[k#v])}",
    "[k#v,key#(1,2),e#]",
    "[a#1,b#2,k#3]",
    "([k#{(1),(2)}],{((7,x))})"
  };

  private static Script over(String text) {
    return script(
            "a = LOAD '$in/a' USING PigStorage() AS (t:(i:int, s:chararray, d:double), u:tuple(), b:{(i:long, s:chararray)},"
                + " c:bag{}, m:map[], n:map[int], deep:(m:map[{(x:float)}], b:{(t:(i:int, s))}));",
            "used = FOREACH a GENERATE *, t.s, t.i + 1, u.\\$1, SUM(b.i), b.s, SIZE(c), m#'k', n#'a' * 2, KEYSET(m), deep.m#'k';",
            "STORE used INTO '$out/used' USING PigStorage();",
            "ranked = RANK a;",
            "shuffled = ORDER ranked BY rank_a DESC PARALLEL 1;",
            "STORE shuffled INTO '$out/shuffled' USING PigStorage();")
        .file("a", text)
        .ignoringInputCounts();
  }

  @Test
  void wellFormedValuesNeedNoJvm() {
    String row = String.join("\t", WELL_FORMED);
    assertEquals(
        0,
        over(row + "\n" + row.replace("k#", "key 2#") + "\n\t\t\t\t\t\t\n")
            .sameAsStock()
            .counter("JVM_VALUES"));
  }

  @Test
  void damagedValuesAreReadAsPigReadsThem() {
    Dice dice = new Dice(Dice.FIRST_SEED);
    over(rows(1500, row -> damagedRow(dice))).allowingFewerWarnings().sameAsStock();
  }

  private static String damagedRow(Dice dice) {
    String[] fields = WELL_FORMED.clone();
    for (int field = 0; field < fields.length; field++) {
      // Pig fails on a closing bracket too many where it has no schema, so those fields only lose
      // their ends.
      boolean hasSchema = field != 1 && field != 3;
      StringBuilder text = new StringBuilder(fields[field]);
      for (int left = dice.below(3); left > 0 && text.length() > 1; left--) {
        int at = dice.below(text.length());
        String junk =
            hasSchema
                ? dice.pick("", ",", "#", " ", "(", ")", "{", "}", "[", "]", "k", "7")
                : dice.pick(",", " ", "x");
        text.replace(at, hasSchema ? at + dice.below(2) : at, junk);
      }
      fields[field] =
          hasSchema ? text.toString() : text.substring(0, text.length() - dice.below(2));
    }
    return String.join("\t", fields);
  }
}
