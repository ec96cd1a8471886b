package pigiron.it.harness;

import static org.junit.jupiter.api.Assertions.fail;

import java.util.List;

/** Compares lists of lines, and reports the first difference rather than all the lines. */
final class Lines {
  private Lines() {}

  static void assertSame(String what, List<String> wanted, List<String> got) {
    for (int i = 0; i < Math.max(wanted.size(), got.size()); i++) {
      if (i >= wanted.size() || i >= got.size() || !wanted.get(i).equals(got.get(i))) {
        fail(
            String.format(
                "%s differs at line %d%n expected (%d lines): %s%n  but was (%d lines): %s",
                what, i + 1, wanted.size(), from(wanted, i), got.size(), from(got, i)));
      }
    }
  }

  private static String from(List<String> lines, int start) {
    String text = lines.subList(start, Math.min(lines.size(), start + 4)).toString();
    StringBuilder visible = new StringBuilder();
    text.chars()
        .limit(1000)
        .forEach(c -> visible.append(c < ' ' ? String.format("\\x%02X", c) : "" + (char) c));
    return visible.toString();
  }
}
