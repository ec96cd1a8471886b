package pigiron.it.expressions;

import org.junit.jupiter.api.Test;
import pigiron.it.harness.Everywhere;

/** The built-in functions that have native kernels, against Pig's own classes. */
@Everywhere
class FunctionsTest {
  @Test
  void cutsAndJoinsText() {
    new Expressions()
        .addTexts("SUBSTRING(s, 1, 3)", "SUBSTRING(s, 0, j)", "SUBSTRING(s, i, i + j)")
        .addTexts("TRIM(s)", "LTRIM(s)", "RTRIM(s)", "TRIM(u)")
        .addTexts("CONCAT(s, t)", "CONCAT(s, '', 'é', t)", "CONCAT(u, v)", "CONCAT(u, s)")
        .addEach("s u i l f d", "SIZE(#)")
        .areNativeAndExact();
  }

  @Test
  void carriesHalvesOfSurrogatePairs() {
    new Expressions()
        .addTexts("CONCAT(SUBSTRING(s, 0, 1), SUBSTRING(s, 1, 9))", "UPPER(SUBSTRING(s, 1, 2))")
        .addConditions("SUBSTRING(s, 0, 1) == SUBSTRING(t, 0, 1)", "SUBSTRING(s, 1, 2) < t")
        .add("INDEXOF(s, SUBSTRING(s, 1, 2))")
        .addConditions("SUBSTRING(s, 0, 1) MATCHES '.'")
        .areNativeAndExact();
  }

  @Test
  void searchesText() {
    new Expressions()
        .addEach("t 'a' 'ab' 'é' ''", "INDEXOF(s, #)")
        .addEach("t 'a' ''", "INDEXOF(s, #, i)")
        .addEach("t 'a' 'ab' ''", "LAST_INDEX_OF(s, #)")
        .addEach("t 'a' ''", "STARTSWITH(s, #)")
        .addEach("t 'é' ''", "ENDSWITH(s, #)")
        .areNativeAndExact();
  }

  @Test
  void mapsCase() {
    new Expressions()
        .addTexts("UPPER(s)", "LOWER(s)", "UCFIRST(s)", "LCFIRST(s)")
        .addEach(
            "t UPPER(s) LOWER(s) 'k' 'I'",
            "s IS NULL OR t IS NULL ? false : EqualsIgnoreCase(s, #)")
        .areNativeAndExact();
  }

  @Test
  void roundsNumbers() {
    new Expressions()
        .addEach("i l f", "# IS NULL ? 0 : ABS(#)")
        .add("ABS(d)")
        .addEach("f d", "ROUND(#)")
        .addEach("i f d u", "FLOOR(#)")
        .addEach("l d", "CEIL(#)")
        .addEach("i d", "SQRT(#)")
        .addEach("ABS ROUND", "u MATCHES '-?\\\\d*\\\\.?\\\\d+(e3)?|NaN' ? #(u) : 0")
        .areNativeAndExact();
  }

  @Test
  void roundsToDecimalPlacesAndFormats() {
    new Expressions()
        .addEach("d f", "# - # == 0 ? ROUND_TO(#, 1) : 0")
        .addEach("0 1 2 3 4 5 6", "d - d == 0 AND i IS NOT NULL ? ROUND_TO(d, i % 4, #) : 0")
        .addEach("0 4", "f - f == 0 AND i IS NOT NULL ? ROUND_TO(f, i % 20, #) : 0")
        .addEach("-1 15 25", "d - d == 0 ? ROUND_TO(d / 7, #) : 0")
        .addEach("s i l f d p", "SPRINTF('<%s> 100%% %7s %-7s.', #, #, #)")
        .addEach("i l", "SPRINTF('%d %5d %-5d %+05d %,d %0,9d %x %08x', #, #, #, #, #, #, #, #)")
        .addEach("f d", "SPRINTF('%f %.0f %.1f %8.2f %-+8.1f %08.3f %,.2f', #, #, #, #, #, #, #)")
        .addTexts("SPRINTF('%.20f', d / 7, s)")
        .areNativeAndExact();
  }

  @Test
  void printsDoublesOfAnySize() {
    new Expressions()
        .addEach("1e-300 1e-9 1e-5 1e8 1e12 1e50 1e300", "d * 1.1 * #")
        .addEach("3 1024", "(double) (l / 2048) / #")
        .areNativeAndExact();
  }

  @Test
  void appliesEverydayPatterns() {
    new Expressions()
        .addConditions("s MATCHES '.*a|b.*'", "s MATCHES '.*?\\\\d.*'", "s MATCHES '.*^a\\\\.*'")
        .addConditions("s MATCHES '.*ab.*'", "s MATCHES '[a-z]+|\\\\d.*'", "s MATCHES '(?i)^a.*é$'")
        .addTexts("REGEX_EXTRACT(s, '^([^b]*)(b)?', 1)", "REGEX_EXTRACT(s, '(a)?(.)', 1)")
        .addTexts("REPLACE(s, '\\\\s+', ' ')", "REPLACE(s, 'a*', '-')")
        .addTexts("REPLACE(s, '(a)(.)?', '$2\\\\.$1')")
        .areNativeAndExact();
  }

  @Test
  void appliesRandomPatterns() {
    RandomPatterns patterns = new RandomPatterns();
    Expressions expressions = new Expressions();
    for (int i = 0; i < 50; i++) {
      expressions
          .addConditions("s MATCHES " + patterns.next())
          .addTexts("REGEX_EXTRACT(s, " + patterns.next() + ", " + i % 2 + ")")
          .add("REPLACE(s, " + patterns.next() + ", '<$" + i % 3 / 2 + ">')");
    }
    expressions.areExact();
  }

  @Test
  void leavesOtherCallsToPig() {
    new Expressions()
        .addConditions("s MATCHES (p ? 'a.*' : '.*b')")
        .add("REPLACE(s, 'a', t)", "REPLACE(s, '(', '')")
        .add("INDEXOF(u, '1')", "LOG(d)", "SPRINTF('%e-%.2s', d, l)")
        .areExact();
  }

  @Test
  void aConstructorArgumentMakesItAnotherFunction() {
    new Expressions().add("EXTRACT_FROM_WHOLE(s, '(a)b?', 1)").areExact();
  }

  @Test
  void failsWhereStockThrows() {
    new Expressions().add("ABS(i)").failOn(";1", "IntAbs");
    new Expressions().add("EqualsIgnoreCase(s, t)").failOn(";1", "EqualsIgnoreCase");
  }
}
