package pigiron.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * Files that make any reader of a half-replaced table fail, even one that knows nothing of Pigiron.
 * A guard is named like a gzipped part, but holds plain text, which Hadoop's codec rejects.
 */
final class Guards {
  private static final String SUFFIX = "unfinished-overwrite.gz";

  /** How the parts of MapReduce's mappers and reducers and of Tez's vertices begin. */
  private static final Pattern PART = Pattern.compile("part-([mr]-|v)");

  private Guards() {}

  /**
   * The guards for files with these relative paths: one in each directory for each kind of part, so
   * that a pattern such as {@code part-r-*} meets one too.
   */
  static Set<String> namesFor(Collection<String> files) {
    Set<String> guards = new TreeSet<>();
    for (String file : files) {
      int start = file.lastIndexOf('/') + 1;
      Matcher part = PART.matcher(file.substring(start));
      guards.add(file.substring(0, start) + (part.lookingAt() ? part.group() : "part-") + SUFFIX);
    }
    return guards;
  }

  /** The guard that stands in for a plain file, for those who read the directory around it. */
  static String nameBeside(String file) {
    return file + "-" + SUFFIX;
  }

  static boolean isGuard(String name) {
    return name.endsWith(SUFFIX);
  }

  static void create(CheckedFiles files, Path directory, Set<String> names, Path location)
      throws IOException {
    for (String name : names) {
      Path guard = CheckedFiles.child(directory, name);
      FileStatus status = files.status(guard);
      // An empty file stops no reader, so a guard that is up is never written again.
      if (status == null || status.getLen() == 0) {
        files.write(guard, (explanation(location) + ".\n").getBytes(UTF_8));
      }
    }
  }

  static String explanation(Path location) {
    return "-overwrite has not finished replacing "
        + location
        + ", so its files are not a whole table. If that job is still running, wait for it."
        + " Otherwise run it again, or bring the old files back by loading the location after"
        + " SET "
        + Replacement.RESTORE
        + " true";
  }
}
