package pigiron.settings;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;

/** Finds the name that a user most likely meant. */
final class Spelling {
  private Spelling() {}

  static String nearest(String typed, Collection<String> names) {
    return Collections.min(names, Comparator.comparingInt(name -> distance(typed, name)));
  }

  /** Levenshtein's distance. No one version of Commons Lang comes with every Pig and Hadoop. */
  private static int distance(String from, String to) {
    int[][] edits = new int[from.length() + 1][to.length() + 1];
    for (int i = 0; i <= from.length(); i++) {
      for (int j = 0; j <= to.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
        } else {
          int replacing = edits[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
          edits[i][j] = Math.min(replacing, 1 + Math.min(edits[i - 1][j], edits[i][j - 1]));
        }
      }
    }
    return edits[from.length()][to.length()];
  }
}
