package pigiron.runtime.task;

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
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.pig.PigConstants;
import org.apache.pig.ResourceSchema.ResourceFieldSchema;
import org.apache.pig.tools.pigstats.PigStatusReporter;
import org.jspecify.annotations.Nullable;
import pigiron.bridge.Host;
import pigiron.bridge.Stage;
import pigiron.internals.Internals;
import pigiron.io.FileSource;
import pigiron.plan.Json;
import pigiron.runtime.TaskCounters;
import pigiron.runtime.input.Load;
import pigiron.runtime.input.SplitToken;
import pigiron.settings.Settings;
import pigiron.values.BagRuns;
import pigiron.values.Callback;
import pigiron.values.ValueEncoding;

/** Gives a stage its files and computes its callbacks. */
public final class StageHost implements Host {
  private final StageSpec spec;
  private final Configuration conf;
  private final Map<Integer, List<Load.InputFile>> listed = new HashMap<>();

  /** The files of the splits that Pig has given. Their numbers follow those of the fixed files. */
  private final List<Path> splitFiles = new ArrayList<>();

  private final Map<String, Callback> casts = new HashMap<>();
  final TableCache tables;
  private @Nullable SplitToken token;

  public StageHost(StageSpec spec, Configuration conf) {
    this.spec = spec;
    this.conf = conf;
    this.tables = new TableCache(spec.id, conf);
  }

  /** {@code number} tells the stage from all others of its script. */
  public Stage start(long number) throws IOException {
    Object settings =
        Json.object(
            "stage", number & Integer.MAX_VALUE,
            "task", conf.getInt(PigConstants.TASK_INDEX, 0),
            "reducers", Math.max(1, conf.getInt(MRJobConfig.NUM_REDUCES, 1)),
            "memory", Settings.memoryInTask(conf),
            "spillDirectories", spillDirectories(),
            "withheld", withheldFunctions());
    return new Stage(spec.plan, Json.write(settings), this);
  }

  /** The native functions that would be wrong in this JVM's locale. */
  public static List<String> withheldFunctions() {
    // These languages change the case of ASCII letters.
    boolean hasOwnCase =
        Arrays.asList("tr", "az", "lt").contains(Locale.getDefault().getLanguage());
    return Stream.of("UPPER", "LOWER", "UCFIRST", "LCFIRST")
        .filter(name -> hasOwnCase)
        .map(name -> "org.apache.pig.builtin." + name)
        .collect(Collectors.toList());
  }

  /**
   * YARN names a container's directories in its environment; on Tez the job's setting is the
   * client's.
   */
  private static List<String> spillDirectories() {
    String directories = System.getenv("LOCAL_DIRS");
    return Arrays.asList(
        (directories == null ? System.getProperty("java.io.tmpdir") : directories).split(",", -1));
  }

  /** The number by which the stage is to ask for a split's file. */
  int admit(SplitToken next) throws IOException {
    token = next;
    Path path = next.split.getPath();
    if (spec.source == StageSpec.Source.SPLITS) {
      splitFiles.add(path);
      return load(spec.mainLoad).fixedFiles().size() + splitFiles.size() - 1;
    }
    List<Load.InputFile> all = list(spec.mainLoad);
    int file = all.stream().map(Load.InputFile::path).collect(Collectors.toList()).indexOf(path);
    if (file < 0 && !all.isEmpty()) {
      throw new IOException(
          path
              + " came into the merge join's input after the script had started. Run the script again");
    }
    return Math.max(file, 0);
  }

  private List<Load.InputFile> list(int load) throws IOException {
    if (!listed.containsKey(load)) {
      listed.put(load, load(load).files(conf));
    }
    return Objects.requireNonNull(listed.get(load));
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
    boolean isMain = token != null && load == spec.mainLoad;
    int split =
        isMain && spec.source == StageSpec.Source.SPLITS
            ? file - load(load).fixedFiles().size()
            : -1;
    FileSource source =
        load(load)
            .open(
                conf, split >= 0 ? splitFiles.get(split) : list(load).get(file).path(), start, end);
    source.countIn(TaskCounters::add);
    if (token != null && isMain && start == token.split.getStart()) {
      token.progress.set(source::progress);
    }
    return source;
  }

  @Override
  public byte[] compute(int callback, byte[] rows) throws IOException {
    return Objects.requireNonNull(spec.callbacks.get(callback)).compute(rows);
  }

  @Override
  public byte[] cast(String from, String to, byte[] rows) throws IOException {
    Callback cast = casts.get(from + to);
    if (cast == null) {
      ValueEncoding source = ValueEncoding.valueOf(from.toUpperCase(Locale.ROOT));
      byte target = ValueEncoding.valueOf(to.toUpperCase(Locale.ROOT)).pigType;
      cast =
          source == ValueEncoding.DATUM
              ? Callback.check(ValueEncoding.PRINTED)
              : Callback.cast(source, new ResourceFieldSchema().setType(target));
      casts.put(from + to, cast);
    }
    return cast.compute(rows);
  }

  @Override
  public byte @Nullable [] recall(int input, int index) {
    return tables.recall(input, index);
  }

  @Override
  public boolean keep(int input, byte[] block) {
    return tables.keep(input, block);
  }

  @Override
  public byte[] loadRun(byte[] run) throws IOException {
    return BagRuns.load(run, conf);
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
