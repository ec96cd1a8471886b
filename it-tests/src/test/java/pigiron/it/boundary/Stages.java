package pigiron.it.boundary;

import static java.util.Collections.singletonList;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import pigiron.bridge.Host;
import pigiron.bridge.Stage;
import pigiron.io.FileSource;
import pigiron.plan.Dialect;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.values.Type;

/** Stages without Pig, in which every LOAD is the same file of ascending numbers. */
class Stages implements Host {
  static final long AMPLE = 256 << 20;
  static final long SCANT = 64 << 10;

  final Configuration conf = new Configuration();
  final Path file;
  final int rows;

  Stages(Path directory, int rows) throws IOException {
    this.file = directory.resolve("numbers-" + rows);
    this.rows = rows;
    Files.write(file, IntStream.range(0, rows).mapToObj(i -> "" + i).collect(Collectors.toList()));
  }

  @Override
  public long[] files(int load) throws IOException {
    return new long[] {Files.size(file)};
  }

  @Override
  public FileSource open(int load, int index, long start, long end) throws IOException {
    return new FileSource(conf, new org.apache.hadoop.fs.Path(file.toString()), start, end);
  }

  static Expr number(PlanBuilder plan) {
    return plan.field(0).castTo(Type.LONG);
  }

  /** Only one scan of a stage is given splits. A side finds its file by itself. */
  int scan(PlanBuilder plan, boolean isSide) {
    Object dialect = new Dialect(Dialect.Flavor.STOCK, "\t", "").describe(conf);
    return plan.node(
        "scan",
        Json.object(
            "load", 0, "dialect", dialect, "width", 1, "warnsOfMissing", true, "isSide", isSide));
  }

  /** Only the side of a merge join has a position. */
  static Object side(PlanBuilder plan, Expr key, @Nullable Expr position) {
    Object parts = singletonList(Json.object("value", plan.id(key)));
    return Json.object(
        "alias",
        "numbers",
        "key",
        Json.object("parts", parts),
        "position",
        position == null ? null : (Object) plan.id(position));
  }

  /** Joins {@code input}, whose side is {@code first}, with some more scans of the file. */
  int join(PlanBuilder plan, String strategy, int input, Object first, int more) {
    List<Object> sides = new ArrayList<>(Arrays.asList(first));
    List<Integer> inputs = new ArrayList<>(Arrays.asList(input));
    while (sides.size() <= more) {
      sides.add(
          side(
              plan,
              number(plan),
              strategy.equals("merge") ? Expr.of(Type.LONG, "position") : null));
      inputs.add(scan(plan, true));
    }
    Object members =
        Json.object("alias", "joined", "asked", strategy, "strategy", strategy, "sides", sides);
    return plan.node("join", members, inputs.toArray(new Integer[0]));
  }

  static String write(PlanBuilder plan, int root, Expr column) {
    plan.toPig(root, singletonList(column), false);
    return plan.write();
  }

  /**
   * Joins the file with itself, which gives each row once. Wide rows make spills reach the disk.
   */
  String selfJoin() {
    PlanBuilder plan = new PlanBuilder();
    int join = join(plan, "replicated", scan(plan, false), side(plan, number(plan), null), 1);
    return write(plan, join, plan.carried(1, Expr.text(Type.BYTEARRAY, new byte[64])));
  }

  /** A stage that has been offered the whole file. */
  Stage start(String plan, long memory) throws IOException {
    Object settings =
        Json.object("memory", memory, "spillDirectories", singletonList("" + file.getParent()));
    Stage stage = new Stage(plan, Json.write(settings), this);
    stage.offerSplit(0, 0, Files.size(file), file.toString());
    return stage;
  }

  /** Runs a plan, checks that it gives as many rows as the file has, and returns its counts. */
  Map<String, Long> run(String plan, long memory) throws IOException {
    try (Stage stage = start(plan, memory)) {
      int given = drain(stage);
      stage.offerEnd();
      given += drain(stage);
      if (given != rows) {
        throw new AssertionError(given + " rows instead of " + rows);
      }
      Map<String, Long> counts = new HashMap<>();
      stage.drainCounts((count, more) -> counts.put(count.name(), more));
      return counts;
    }
  }

  static int drain(Stage stage) throws IOException {
    int rows = 0;
    for (Stage.Output output = stage.poll(); output != null; output = stage.poll()) {
      rows += output.rows;
    }
    return rows;
  }

  /**
   * What the open stages of this thread hold, plus a constant: a join's peak counts the others too.
   */
  long heldBytes() throws IOException {
    return run(selfJoin(), AMPLE).getOrDefault("PEAK_NATIVE_BYTES", -1L);
  }
}
