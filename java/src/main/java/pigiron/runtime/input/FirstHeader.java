package pigiron.runtime.input;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.logging.LogFactory;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import pigiron.bridge.ParsedDialect;
import pigiron.io.FileSource;
import pigiron.plan.Dialect;
import pigiron.plan.Json;

/**
 * The header of a LOAD's first file. The client reads only this one, and each task compares its own
 * files' headers with it.
 */
public final class FirstHeader implements Serializable {
  private static final long serialVersionUID = 1L;

  private final String file;
  private final ArrayList<String> names;

  private FirstHeader(String file, List<String> names) {
    this.file = file;
    this.names = new ArrayList<>(names);
  }

  /** Null if the dialect reads no headers, or there are no files yet. */
  public static @Nullable FirstHeader of(Load load, Configuration conf) {
    Dialect dialect = load.dialect;
    if (!dialect.options.contains("-header")) {
      return null;
    }
    try {
      ParsedDialect parsed = new ParsedDialect(Json.write(dialect.describe(conf)));
      if (!parsed.readsHeader) {
        return null;
      }
      List<Load.InputFile> files = new ArrayList<>(load.files(conf));
      files.removeIf(file -> file.length == 0);
      for (Load.InputFile input : files) {
        try (FileSource file = load.open(conf, input.path(), 0, Long.MAX_VALUE)) {
          List<String> names = parsed.readHeader(file);
          if (!names.isEmpty()) {
            return new FirstHeader(file.name(), names);
          }
        }
      }
    } catch (IOException e) {
      // Pig reports a missing location, and the task that reads a faulty file reports that.
      LogFactory.getLog("pigiron")
          .debug("pigiron: the header of " + load.location + " is unknown", e);
    }
    return null;
  }

  /**
   * Warns if the schema has one of the header's names in another column. That is no error, because
   * a script may swap two names on purpose.
   */
  public void warnIfOrderDiffers(List<@Nullable String> aliases) {
    for (int column = 0; column < aliases.size(); column++) {
      String alias = aliases.get(column);
      String name = alias == null ? null : alias.toLowerCase(Locale.ROOT);
      if (names.contains(name) && (column >= names.size() || !names.get(column).equals(name))) {
        LogFactory.getLog("pigiron")
            .warn(
                String.format(
                    Locale.ROOT,
                    "pigiron: the schema has '%s' in column %d, but the header of %s has it in"
                        + " column %d. Columns are taken by position",
                    alias,
                    column + 1,
                    file,
                    names.indexOf(name) + 1));
        return;
      }
    }
  }

  /** The dialect for loading under a job's settings, with the header if there is one. */
  public static Map<String, @Nullable Object> describe(
      @Nullable FirstHeader header, Dialect dialect, Configuration conf) {
    Map<String, @Nullable Object> described = dialect.describe(conf);
    if (header != null) {
      described.put("firstHeader", Json.object("file", header.file, "names", header.names));
    }
    return described;
  }
}
