package pigiron.it.expressions;

import org.junit.jupiter.api.Test;
import pigiron.it.harness.Everywhere;

/** The functions of tuples, bags and maps that have native kernels, against Pig's own classes. */
@Everywhere
class NestedValuesTest {
  @Test
  void cutsTextIntoPieces() {
    new Expressions()
        .add("TOKENIZE(s)", "TOKENIZE(s, 'a1')", "SIZE(TOKENIZE(t, ''))", "STRSPLIT(s)")
        .addEach("'a' '\\\\.' 'b+' '' 'a*' '[A-Z]|1' '^' 'é'", "STRSPLIT(s, #)")
        .addEach("-1 1 2", "STRSPLIT(s, 'a', #)")
        .add("STRSPLIT(s, 'b?', 3)", "STRSPLITTOBAG(s, 'a')", "STRSPLITTOBAG(t, '[ab]', -1)")
        .addEach(
            "'(.)(.*)' '(a)?([^b]*)(b.*)?' 'a.*' '.*(a)(b?).*' '(.*?)(b).*' '(a)|(b).*' '(?i)(a|ab)(.*?)'",
            "REGEX_EXTRACT_ALL(s, #)")
        .add("(int) STRSPLIT(CONCAT('1 ', s)).\\$0", "(chararray) STRSPLIT(CONCAT('1 x', s)).\\$1")
        .areNativeAndExact();
  }

  @Test
  void buildsAndTakesApartTuplesAndBags() {
    String numbers = "TOBAG(i, j, 2, i)";
    String pairs = "TOBAG(TOTUPLE(s, l), TOTUPLE(t, m), TOTUPLE(s, l))";
    new Expressions()
        .add(
            "TOTUPLE(i, l, f, d, p, s, u)",
            "TOTUPLE(TOTUPLE(d), TOBAG(f, g))",
            "SIZE(TOTUPLE(i, s))")
        .add("TOBAG(s, i, TOTUPLE(d, u))", "TOBAG(STRSPLIT(s, 'a'))", "BagToTuple(" + pairs + ")")
        .add("BagToString(" + pairs + ")", "BagToString(TOBAG(s, d, p, f), '')")
        .addEach("COUNT COUNT_STAR SIZE SUM AVG MIN MAX", "#(" + numbers + ")")
        .addEach("MIN MAX COUNT", "#(TOBAG(s, t))")
        .addEach("MIN MAX", "#(TOBAG(d, e))")
        .add("COUNT(TOKENIZE(s))", "SUM(" + pairs + ".\\$1)", pairs + ".(\\$1, \\$0)")
        .addEach("org.apache.pig.builtin.Distinct", "#(" + pairs + ")")
        .addConditions("IsEmpty(SUBTRACT(" + numbers + ", TOBAG(i, j)))")
        .addEach("DIFF SUBTRACT", "#(TOBAG(s, t, n, 'a'), TOBAG(t, 'b', 'ab'))")
        .addEach("DIFF SUBTRACT", "#(TOBAG(TOTUPLE(l, d), TOTUPLE(m, e)), TOBAG(TOTUPLE(m, d)))")
        .add("CubeDimensions(s, i)", "RollupDimensions(s, t, l)")
        .add("p ? TOBAG(i) : {(7)}", "q ? TOTUPLE(s, 1) : null")
        .areNativeAndExact();
  }

  @Test
  void keepsMapsInJavasOrder() {
    StringBuilder many = new StringBuilder("TOMAP('k', 0");
    for (int key = 1; key < 30; key++) {
      many.append(", CONCAT((s IS NULL ? '' : s), '").append(key).append("'), i");
    }
    String map = "TOMAP('a', s, 'Aa', t, 'BB', s, 'é', n)";
    new Expressions()
        .add(map, many + ")")
        .add("TOMAP(TOBAG(TOTUPLE('x', d), TOTUPLE('y', e)))", "TOMAP('one', TOBAG(i), 'two', l)")
        .addEach("KEYSET VALUESET VALUELIST SIZE", "#(" + map + ")")
        .add(map + "#'BB'", map + "#'none'", "(long) TOMAP('i', i, 's', s)#'i' + 1")
        .areNativeAndExact();
  }
}
