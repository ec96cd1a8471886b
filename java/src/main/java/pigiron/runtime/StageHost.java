package pigiron.runtime;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.pig.tools.pigstats.PigStatusReporter;
import org.jspecify.annotations.Nullable;
import pigiron.bridge.Host;
import pigiron.bridge.Stage;
import pigiron.io.FileSource;
import pigiron.plan.Json;
import pigiron.rows.Form;
import pigiron.rows.Routine;
import pigiron.settings.Settings;

/** Gives a stage its files and computes its routines. */
public final class StageHost implements Host {
  private final StageSpec spec;
  private final Configuration conf;
  private final Map<Integer, List<Load.InputFile>> files = new HashMap<>();
  private final Map<Integer, Routine> routines;
  final KeptInputs kept;
  private @Nullable SplitToken token;

  public StageHost(StageSpec spec, Configuration conf) {
    this.spec = spec;
    this.conf = conf;
    this.kept = new KeptInputs(spec.id, conf);
    this.routines = new HashMap<>(spec.routines);
  }

  public Stage start() throws IOException {
    // These languages change the case of ASCII letters.
    boolean hasOwnCase =
        Arrays.asList("tr", "az", "lt").contains(Locale.getDefault().getLanguage());
    List<String> withheld =
        Stream.of("UPPER", "LOWER", "UCFIRST", "LCFIRST")
            .filter(name -> hasOwnCase)
            .map(name -> "org.apache.pig.builtin." + name)
            .collect(Collectors.toList());
    Object settings =
        Json.object(
            "exchange",
            spec.exchange,
            "memory",
            Settings.memoryInTask(conf),
            "spillDirectories",
            spillDirectories(),
            "withheld",
            withheld);
    return new Stage(spec.plan, Json.write(settings), this);
  }

  /**
   * YARN names a container's directories in its environment; on Tez the job's setting is the
   * client's.
   */
  private List<String> spillDirectories() {
    String directories = System.getenv("LOCAL_DIRS");
    return Arrays.asList(
        (directories == null ? System.getProperty("java.io.tmpdir") : directories).split(",", -1));
  }

  /** The number by which the stage is to ask for a split's file. */
  int admit(SplitToken next) throws IOException {
    token = next;
    Path path = next.split.getPath();
    if (!spec.isMerged) {
      List<Load.InputFile> seen = files.computeIfAbsent(spec.mainLoad, load -> new ArrayList<>());
      seen.add(new Load.InputFile(path, 0, false));
      return seen.size() - 1;
    }
    List<Load.InputFile> all = list(spec.mainLoad);
    int file = all.stream().map(listed -> listed.path).collect(Collectors.toList()).indexOf(path);
    if (file < 0 && !all.isEmpty()) {
      throw new IOException(
          path + " is no longer among the merge join's input. Run the script again");
    }
    return Math.max(file, 0);
  }

  public List<Load.InputFile> list(int load) throws IOException {
    List<Load.InputFile> listed = files.get(load);
    if (listed == null) {
      listed = load(load).list(conf);
      files.put(load, listed);
    }
    return listed;
  }

  private Load load(int load) {
    return Objects.requireNonNull(spec.loads.get(load));
  }

  @Override
  public long[] files(int load) throws IOException {
    return list(load).stream()
        .mapToLong(file -> file.isSearchable ? file.length : ~file.length)
        .toArray();
  }

  @Override
  public FileSource open(int load, int file, long start, long end) throws IOException {
    FileSource source = load(load).open(conf, list(load).get(file).path, start, end);
    source.countIn(TaskCounters::add);
    if (token != null && load == spec.mainLoad && start == token.split.getStart()) {
      token.progress.set(source::progress);
    }
    return source;
  }

  @Override
  @SuppressWarnings("EnumOrdinal") // The engine numbers its types in the same order.
  public byte[] compute(int id, byte[] rows) throws IOException {
    Routine routine = routines.get(id);
    if (routine == null) {
      routine = Routine.cast(Form.values()[(-1 - id) / 8], Form.values()[(-1 - id) % 8]);
      routines.put(id, routine);
    }
    return routine.compute(rows);
  }

  @Override
  public byte @Nullable [] recall(int input, int index) {
    return kept.recall(input, index);
  }

  @Override
  public boolean keep(int input, byte[] block) {
    return kept.keep(input, block);
  }

  @Override
  public void progress() throws IOException {
    Host.super.progress();
    PigStatusReporter.getInstance().progress();
    if (token != null) {
      Internals.reportMapProgress();
    }
  }
}
