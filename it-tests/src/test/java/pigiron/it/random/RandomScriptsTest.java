package pigiron.it.random;

import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import pigiron.it.harness.Everywhere;

/**
 * Compares random scripts with stock Pig. {@code make soak} runs many more. To repeat one:
 *
 * <pre>scripts/it -Dit.seed=1000 -Dit.cases=1 RandomScriptsTest</pre>
 */
@Everywhere
class RandomScriptsTest {
  @TestFactory
  Stream<DynamicTest> giveStocksRows() {
    long end = Dice.FIRST_SEED + Integer.getInteger("it.cases", 24);
    return LongStream.range(Dice.FIRST_SEED, end)
        .mapToObj(seed -> DynamicTest.dynamicTest("seed " + seed, () -> check(seed)));
  }

  private static void check(long seed) {
    RandomCase randomCase = new RandomCase(seed);
    try {
      randomCase.check();
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("Seed " + seed + ": " + e.getMessage() + "\n" + randomCase, e);
    }
  }
}
