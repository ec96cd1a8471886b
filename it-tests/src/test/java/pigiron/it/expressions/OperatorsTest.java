package pigiron.it.expressions;

import org.junit.jupiter.api.Test;
import pigiron.it.harness.Everywhere;

/** The operators of Pig's grammar on simple types, against stock Pig. */
@Everywhere
class OperatorsTest {
  private static final String[] NUMBER_PAIRS = {
    "i # j", "l # m", "f # g", "d # e", "i # l", "l # f", "f # d", "i # 3", "2.5 # d", "u # i",
    "d # u", "u # v"
  };

  @Test
  void calculates() {
    Expressions expressions = new Expressions();
    for (String pair : NUMBER_PAIRS) {
      expressions.addEach("+ - *", pair);
    }
    expressions.addEach("i l f d u", "-#").add("f * g + f - 1", "i * j + l").areNativeAndExact();
  }

  @Test
  void divides() {
    Expressions expressions = new Expressions();
    for (String pair : NUMBER_PAIRS) {
      expressions.addEach("/", pair);
    }
    expressions
        .add("i / 0", "d / 0.0", "i + j / i", "i % 7", "l % -1L")
        .add("j == 0 ? -1 : i % j", "m == 0L ? -1L : l % m")
        .addConditions("j != 0 AND i / j > 1")
        .areExact();
    new Expressions().add("i / j", "l / m", "(d + e) / 4", "i % 2", "l % 2").areNativeAndExact();
  }

  @Test
  void aRemainderByZeroFailsTheJob() {
    new Expressions().add("i % j").failOn("1;0", "zero");
  }

  @Test
  void compares() {
    Expressions expressions = new Expressions().addEach("== !=", "p # q ? 1 : 0");
    for (String pair : NUMBER_PAIRS) {
      expressions.addEach("== != < <= > >=", pair + " ? 1 : 0");
    }
    for (String pair : new String[] {"s # t", "s # 'é'", "u # n", "d # 0.0", "d - d # e / e"}) {
      expressions.addEach("== != < <= > >=", pair + " ? 1 : 0");
    }
    expressions.areNativeAndExact();
  }

  @Test
  void castsBetweenNumbers() {
    Expressions expressions = new Expressions();
    for (String type : new String[] {"int", "long", "float", "double", "chararray"}) {
      expressions.addEach("i l f d", "(" + type + ")#");
    }
    expressions.add("(chararray)p", "(chararray)(f + g)", "(double)(float)l").areNativeAndExact();
  }

  @Test
  void castsFromChararrays() {
    new Expressions().addEach("int long float double", "(#)n").areNativeAndExact();
    new Expressions().add("(boolean)n", "(int)s", "(double)(chararray)d").areExact();
  }

  @Test
  void castsFromUntypedColumns() {
    new Expressions().addEach("int long float double chararray", "(#)u").areNativeAndExact();
    new Expressions().add("(boolean)u", "(chararray)(int)u", "(chararray)(double)v").areExact();
  }

  @Test
  void followsThreeValuedLogic() {
    new Expressions()
        .addConditions("p AND q", "p OR q", "NOT p", "NOT (p AND i > j) OR s == t")
        .addEach("i l f d p s u (i+j)", "# IS NULL ? 1 : 0")
        .addEach("i d s u", "# IS NOT NULL ? 1 : 0")
        .addConditions("p AND i / j > 0", "p OR SUBSTRING(s, 2, 3) == 'a'")
        .areNativeAndExact();
  }

  @Test
  void chooses() {
    new Expressions()
        .add("p ? i : j", "p ? i : d", "i > j ? l : null", "p ? u : v", "p ? q : false")
        .add("p ? i / j : j / i", "p ? (q ? 1 : 2) : (i < j ? 3 : 4)")
        .addTexts("(q ? s : '')")
        .addConditions("i IN (1, 2, j)", "s IN ('a', 'é', t)", "d IN (0.0, 0.5)", "NOT u IN (1, 2)")
        .add("CASE i WHEN 0 THEN 'none' WHEN 1 THEN s WHEN j THEN t ELSE 'many' END")
        .add("CASE s WHEN 'a' THEN 1 WHEN t THEN 2 END")
        .add("CASE WHEN p THEN i WHEN d < e THEN l ELSE -1L END")
        .areNativeAndExact();
  }
}
