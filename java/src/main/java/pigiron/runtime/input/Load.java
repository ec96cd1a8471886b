package pigiron.runtime.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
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

  /**
   * The files as the client saw them, so that all tasks read the same; null if tasks are to look.
   */
  private final @Nullable List<InputFile> fixed;

  /** The distributed cache's link for each path that is in it. */
  private final HashMap<String, String> links = new HashMap<>();

  /**
   * The counter that takes its rows to Pig's summary, if it is read whole beside a task's input.
   */
  public @Nullable String counter;

  public Load(String location, Dialect dialect) {
    this(location, dialect, null);
  }

  private Load(String location, Dialect dialect, @Nullable List<InputFile> fixed) {
    this.location = location;
    this.dialect = dialect;
    this.fixed = fixed;
  }

  /** This LOAD with the files that it has now. */
  public Load fix(Configuration conf) throws IOException {
    return new Load(location, dialect, files(conf));
  }

  /** Empty unless the files have been fixed. */
  public List<InputFile> fixedFiles() {
    return fixed == null ? Collections.emptyList() : fixed;
  }

  /** The files, in the order of their names. */
  public List<InputFile> files(Configuration conf) throws IOException {
    if (fixed != null) {
      return fixed;
    }
    Job job = Job.getInstance(conf);
    FileInputFormat.setInputPaths(job, location);
    SplitFormat format = new SplitFormat(dialect, true);
    List<InputFile> files = new ArrayList<>();
    for (FileStatus status : format.listStatus(job)) {
      files.add(
          new InputFile(
              status.getPath().toUri(),
              status.getLen(),
              format.isSplitable(job, status.getPath())));
    }
    files.sort(Comparator.comparing(file -> file.path().toString()));
    return files;
  }

  /** Whether all its fixed files are on the job's default file system. */
  public boolean isOnDefaultFileSystem(Configuration conf) {
    URI own = FileSystem.getDefaultUri(conf);
    return fixedFiles().stream()
        .allMatch(file ->
            own.getScheme().equals(file.uri.getScheme())
                && Objects.equals(own.getAuthority(), file.uri.getAuthority()));
  }

  /**
   * Has the fixed files read from the distributed cache, if they can be. YARN fills that cache
   * without the job's settings, so it could not open a store whose keys the script gives.
   */
  public void cache(Configuration conf) {
    if (fixedFiles().size() > MOST_CACHED || !isOnDefaultFileSystem(conf)) {
      return;
    }
    for (InputFile file : fixedFiles()) {
      String path = file.path().toString();
      if (path.matches("(hdfs|viewfs):.*") && CACHEABLE.matcher(path).matches()) {
        // There is one link for each file, however many joins read it: Hadoop refuses a second.
        links.put(path, "pigiron-" + UUID.nameUUIDFromBytes(path.getBytes(UTF_8)));
      }
    }
  }

  /** What Pig is to put into the distributed cache. */
  public List<String> cacheFiles() {
    List<String> entries = new ArrayList<>();
    links.forEach((path, link) -> entries.add(path + "#" + link));
    return entries;
  }

  public FileSource open(Configuration conf, Path path, long start, long end) throws IOException {
    String link = links.get(path.toString());
    if (link == null || !new File(link).exists()) {
      return new FileSource(conf, path, start, end);
    }
    Path copy = new Path(new File(link).getAbsolutePath());
    return new FileSource(
        conf, FileSystem.getLocal(conf).getRaw(), copy, path.toString(), start, end);
  }

  /** One file of a LOAD. */
  public static final class InputFile implements Serializable {
    private static final long serialVersionUID = 1L;

    private final URI uri;
    public final long length;

    /** Whether reading can start at any offset. */
    public final boolean isSearchable;

    InputFile(URI uri, long length, boolean isSearchable) {
      this.uri = uri;
      this.length = length;
      this.isSearchable = isSearchable;
    }

    public Path path() {
      return new Path(uri);
    }
  }
}
