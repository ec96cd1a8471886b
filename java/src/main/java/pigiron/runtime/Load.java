package pigiron.runtime;

import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.jspecify.annotations.Nullable;
import pigiron.io.FileSource;
import pigiron.plan.Dialect;

/** A LOAD that a stage reads. */
public final class Load implements Serializable {
  private static final long serialVersionUID = 1L;

  /** More than this many are read where they are; each would be localised and listed in job.xml. */
  private static final int MOST_CACHED = 64;

  /** Pig builds a cache entry's URI by pasting text together. */
  private static final Pattern CACHEABLE = Pattern.compile("[\\w:/.=-]+");

  public final String location;
  public final Dialect dialect;

  /** The distributed cache's link for each path that is in it. */
  private final HashMap<String, String> links = new HashMap<>();

  /**
   * The counter that takes its rows to Pig's summary, if it is read whole beside a task's input.
   */
  public @Nullable String counter;

  public Load(String location, Dialect dialect) {
    this.location = location;
    this.dialect = dialect;
  }

  /** The files, in the order of their names. */
  public List<InputFile> list(Configuration conf) throws IOException {
    Job job = Job.getInstance(conf);
    FileInputFormat.setInputPaths(job, location);
    SplitFormat format = new SplitFormat(dialect, true);
    List<InputFile> files = new ArrayList<>();
    for (FileStatus status : format.listStatus(job)) {
      Path path = status.getPath();
      files.add(new InputFile(path, status.getLen(), format.isSplitable(job, path)));
    }
    files.sort(Comparator.comparing(file -> file.path.toString()));
    return files;
  }

  /** Has those of the files that can be shipped read from the distributed cache. */
  public void cache(List<InputFile> files) {
    for (InputFile file : files) {
      String path = file.path.toString();
      if (files.size() <= MOST_CACHED && CACHEABLE.matcher(path).matches()) {
        // One link for each file, however many joins read it: Hadoop refuses a second.
        links.put(path, "pigiron-" + UUID.nameUUIDFromBytes(path.getBytes(StandardCharsets.UTF_8)));
      }
    }
  }

  /** What Pig is to put into the distributed cache. */
  public List<String> cacheFiles() {
    List<String> entries = new ArrayList<>();
    links.forEach((path, link) -> entries.add(path + "#" + link));
    return entries;
  }

  FileSource open(Configuration conf, Path path, long start, long end) throws IOException {
    String link = links.get(path.toString());
    if (link == null || !new File(link).exists()) {
      return new FileSource(conf, path, start, end);
    }
    Path copy = new Path(new File(link).getAbsolutePath());
    return new FileSource(
        conf, FileSystem.getLocal(conf).getRaw(), copy, path.toString(), start, end);
  }

  /** One file of a LOAD. */
  public static final class InputFile {
    public final Path path;
    public final long length;

    /** Whether reading can start at any offset. */
    public final boolean isSearchable;

    InputFile(Path path, long length, boolean isSearchable) {
      this.path = path;
      this.length = length;
      this.isSearchable = isSearchable;
    }

    /** The size of its text, if it is compressed as well as text usually is. */
    public long uncompressedGuess() {
      return isSearchable ? length : length * 5;
    }
  }
}
