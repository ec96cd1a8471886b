package pigiron.cli.compare;

import java.net.URI;
import org.apache.hadoop.fs.GlobPattern;
import org.apache.hadoop.fs.Path;
import org.apache.pig.impl.PigContext;
import org.jspecify.annotations.Nullable;

/** How the locations of LOADs and STOREs lie to each other. No file system is asked. */
final class Locations {
  private final Path directory;

  Locations(PigContext pig) {
    directory = new Path(pig.getDfs().getActiveContainer().toString());
  }

  Path qualified(String location) {
    return new Path(location).makeQualified(directory.toUri(), directory);
  }

  /** What follows {@code stored} in {@code loaded}; null unless that is the same or lies in it. */
  @Nullable String remainder(String loaded, String stored) {
    try {
      String inner = qualified(loaded).toString();
      String outer = qualified(stored).toString();
      return (inner + "/").startsWith(outer + "/") ? inner.substring(outer.length()) : null;
    } catch (IllegalArgumentException notAPath) {
      return null;
    }
  }

  /**
   * Whether a LOAD of this glob could read what is stored there. One file system has several
   * spellings, so only the paths are compared.
   */
  boolean mayOverlap(String loaded, String stored) {
    URI glob;
    try {
      glob = qualified(loaded).toUri();
    } catch (IllegalArgumentException notAPath) {
      return false;
    }
    String[] patterns = glob.getPath().split("/", 0);
    String[] names = qualified(stored).toUri().getPath().split("/", 0);
    try {
      for (int i = 0; i < Math.min(patterns.length, names.length); i++) {
        if (!new GlobPattern(patterns[i]).matches(names[i])) {
          return false;
        }
      }
      return true;
    } catch (RuntimeException bracesSpanDirectories) {
      return true;
    }
  }
}
