package pigiron.it.boundary;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import pigiron.bridge.Host;
import pigiron.bridge.Stage;
import pigiron.io.FileSource;
import pigiron.plan.Dialect;
import pigiron.plan.Expr;
import pigiron.plan.JoinInput;
import pigiron.plan.Json;
import pigiron.plan.Node;
import pigiron.plan.PlanWriter;
import pigiron.plan.Type;
import pigiron.settings.Count;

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

  static Expr number() {
    return Expr.of(Type.LONG, "cast", Expr.of(Type.BYTEARRAY, Json.object("field", 0)));
  }

  Node scan() {
    return new Node.Scan(this, new Dialect(Dialect.Flavor.STOCK, "\t", "").describe(conf), 1, true);
  }

  static JoinInput input(Node node, Expr key) {
    JoinInput input = new JoinInput(node, "numbers", node, singletonList(key), emptyList());
    input.position = node instanceof Node.Scan ? Expr.of(Type.LONG, "position") : null;
    return input;
  }

  static String plan(Node root, Expr column) {
    return new PlanWriter().rows(root, singletonList(column));
  }

  /**
   * Joins the file with itself, which gives each row once. Wide rows make spills reach the disk.
   */
  String selfJoin() {
    Expr ballast = Expr.constant(Type.BYTEARRAY, Json.object("text", new byte[64]));
    List<JoinInput> inputs = Arrays.asList(input(scan(), number()), input(scan(), number()));
    Node.Join join = new Node.Join(Node.Strategy.REPLICATED, inputs, 1);
    return plan(join, ballast.joined(join, 1));
  }

  /** A stage that has been offered the whole file. */
  Stage start(String plan, long memory) throws IOException {
    Object settings =
        Json.object("memory", memory, "spillDirectories", singletonList("" + file.getParent()));
    Stage stage = new Stage(plan, Json.write(settings), this);
    stage.offerSplit(0, 0, Files.size(file));
    return stage;
  }

  /** Runs a plan, checks that it gives as many rows as the file has, and returns its counts. */
  Map<Count, Long> run(String plan, long memory) throws IOException {
    try (Stage stage = start(plan, memory)) {
      int given = drain(stage);
      stage.offerEnd();
      given += drain(stage);
      if (given != rows) {
        throw new AssertionError(given + " rows instead of " + rows);
      }
      Map<Count, Long> counts = new EnumMap<>(Count.class);
      stage.drainCounts(counts::put);
      return counts;
    }
  }

  static int drain(Stage stage) throws IOException {
    int rows = 0;
    while (stage.poll() != null) {
      rows += stage.rows();
    }
    return rows;
  }

  /**
   * What all open stages of this JVM hold, plus a constant: a join's peak counts the others too.
   */
  long heldBytes() throws IOException {
    return run(selfJoin(), AMPLE).getOrDefault(Count.PEAK_NATIVE_BYTES, -1L);
  }
}
