package pigiron.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.Locale;
import java.util.UUID;
import org.apache.commons.logging.LogFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.pig.impl.util.UDFContext;
import org.jspecify.annotations.Nullable;

/**
 * Takes the first bad record of a run from the tasks to the client, through one of Pig's temporary
 * directories. A counter holds only a number, and a job may have only 120 of them.
 *
 * <p>Each example is a file whose name sorts as the records do. A task adds one only if it would be
 * the first, so that few files are made however many tasks meet bad records.
 */
final class BadRecordExamples {
  /** Tells the tasks where the directory is. It is no setting for users. */
  static final String DIRECTORY = "pig.pigiron.bad.records";

  /** A name may have 255 bytes. Paths that are longer than this are ordered by their ends. */
  private static final int LONGEST_PATH = 180;

  private BadRecordExamples() {}

  /** Runs in a task, which must not fail for want of an example. */
  static void offer(String fileAndDescription, long offset) {
    Configuration conf = UDFContext.getUDFContext().getJobConf();
    if (conf == null || conf.get(DIRECTORY) == null) {
      return;
    }
    int end = fileAndDescription.indexOf('\n');
    try {
      Path directory = new Path(conf.get(DIRECTORY));
      FileSystem fileSystem = directory.getFileSystem(conf);
      String key = key(fileAndDescription.substring(0, end), offset);
      String[] names = sortedNames(fileSystem, directory);
      if (names.length == 0 || (key.compareTo(names[0]) < 0 && !names[0].startsWith(key))) {
        try (FSDataOutputStream out =
            fileSystem.create(new Path(directory, key + UUID.randomUUID()))) {
          Text.writeString(out, fileAndDescription.substring(end + 1));
        }
      }
    } catch (IOException | RuntimeException e) {
      LogFactory.getLog("pigiron").warn("pigiron: cannot tell the client of a bad record: " + e);
    }
  }

  /** A record whose file is no longer known comes last. */
  private static String key(String file, long offset) throws IOException {
    String path = file.isEmpty() ? "~" : URLEncoder.encode(file, UTF_8.name());
    String end = path.substring(Math.max(0, path.length() - LONGEST_PATH));
    return String.format(Locale.ROOT, "at%s!%019d-", end, offset);
  }

  private static String[] sortedNames(FileSystem fileSystem, Path directory) throws IOException {
    try {
      return Arrays.stream(fileSystem.listStatus(directory))
          .map(file -> file.getPath().getName())
          .sorted()
          .toArray(String[]::new);
    } catch (FileNotFoundException e) {
      return new String[0];
    }
  }

  /** The description of the first example; null if none can be read. */
  static @Nullable String first(Path directory, Configuration conf) throws IOException {
    FileSystem fileSystem = directory.getFileSystem(conf);
    for (String name : sortedNames(fileSystem, directory)) {
      try (FSDataInputStream in = fileSystem.open(new Path(directory, name))) {
        return Text.readString(in);
      } catch (IOException e) {
        LogFactory.getLog("pigiron").debug("pigiron: a task was killed while it wrote " + name, e);
      }
    }
    return null;
  }
}
