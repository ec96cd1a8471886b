package pigiron.it.random;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Seeded choices, the same on every JDK. */
public final class Dice {
  /** Where the seeded tests start: {@code -Dit.seed=N}. */
  public static final long FIRST_SEED = Long.getLong("it.seed", 1);

  private final Random random;

  public Dice(long seed) {
    // Neighbouring seeds would otherwise begin with nearly the same draw.
    random = new Random(new Random(seed).nextLong());
  }

  public int below(int limit) {
    return random.nextInt(limit);
  }

  public int between(int least, int most) {
    return least + below(most - least + 1);
  }

  public long bits() {
    return random.nextLong();
  }

  public boolean percent(int chance) {
    return below(100) < chance;
  }

  public <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  /** Up to {@code most} of the choices, and at least one, in a random order. */
  public <T> List<T> some(List<T> choices, int most) {
    List<T> shuffled = shuffled(choices);
    return shuffled.subList(0, between(1, Math.min(most, shuffled.size())));
  }

  public <T> List<T> shuffled(List<T> choices) {
    List<T> shuffled = new ArrayList<>(choices);
    Collections.shuffle(shuffled, random);
    return shuffled;
  }

  @SafeVarargs
  public final <T> T pick(T... choices) {
    return choices[below(choices.length)];
  }
}
