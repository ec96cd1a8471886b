package pigiron.it.boundary;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.harness.Script.script;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.FutureTask;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.mapred.LocalJobRunner;
import org.apache.pig.PigServer;
import org.apache.pig.tools.pigstats.JobStats;
import org.apache.pig.tools.pigstats.mapreduce.MRJobStats;
import org.junit.jupiter.api.function.Executable;
import pigiron.bridge.Stage;
import pigiron.it.harness.Platform;
import pigiron.it.harness.Run;
import pigiron.plan.Expr;
import pigiron.plan.Json;
import pigiron.plan.PlanBuilder;
import pigiron.values.ArgumentAdapter;
import pigiron.values.Callback;
import pigiron.values.Type;
import pigiron.values.ValueEncoding;

/** What {@link OwnJvmTest} runs: each needs options of its own, or would take the JVM with it. */
final class Strains {
  static final String SURVIVED = "survived";

  /** The planner's limit for expressions and for steps. */
  private static final int DEEPEST = 136;

  private Strains() {}

  public static void main(String[] arguments) throws Throwable {
    Path directory = Paths.get(arguments[1]);
    if (arguments[0].equals("callbacks")) {
      callbacks();
    } else if (arguments[0].equals("thousand")) {
      thousandStages(directory);
    } else if (arguments[0].equals("jobs")) {
      thousandJobs(directory);
    } else {
      // The other half of a thread's usual stack is left to Hadoop and Pig.
      FutureTask<Object> task = new FutureTask<>(() -> deepestPlans(new Stages(directory, 3000)));
      new Thread(null, task, "small stack", 512 << 10).start();
      task.get();
    }
    System.out.println(SURVIVED);
  }

  private static void callbacks() {
    Run run =
        script(
                "DEFINE j pigiron.MergeJoin('$in/n', 'k:int', 'k');",
                "a = LOAD '$in/n' USING NewPigStorage() AS (k:int, d:chararray);",
                "b = LOAD '$in/n' USING PigStorage() AS (k:int);",
                "c = JOIN a BY k, b BY k USING 'replicated';",
                "d = FOREACH c GENERATE a::k AS k, (int) SUBSTRING((chararray) ((bigdecimal) SUBSTRING(d, 0, 4)), 0, 4) AS year;",
                "e = FOREACH d GENERATE year, FLATTEN(j(k));",
                "STORE e INTO '$out' USING NewPigStorage(',', '-header');")
            .file("n", "1\t2001-01-01\n2\t2002-01-01\n3\t2003-01-01\n")
            .splitSize(20)
            .succeeds();
    assertTrue(run.counter("JVM_VALUES") > 0 && run.rows().contains("2003,3"), run::log);
    script("a = LOAD '$in/n.gz' USING PigStorage();", "STORE a INTO '$out' USING PigStorage();")
        .file("n.gz", "not gzip")
        .failsWith("Cannot read");
  }

  private static void thousandStages(Path directory) throws Throwable {
    Stages stages = new Stages(directory, 16_000);
    assertFlat(stages, () -> rounds(stages, 25), () -> rounds(stages, 250));
  }

  /** One PigServer runs them all, since Pig itself never lets go of one. */
  private static void thousandJobs(Path directory) throws Throwable {
    Stages stages = new Stages(directory, 16_000);
    Properties properties = Platform.pigProperties();
    properties.setProperty("pig.jobcontrol.sleep", "2");
    PigServer pig = new PigServer("local", properties);
    String load = " = LOAD '" + stages.file + "' USING PigStorage() AS (k:long);";
    pig.registerQuery("a" + load + "b" + load + "c = JOIN a BY k, b BY k USING 'replicated';");
    assertFlat(stages, () -> jobs(pig, stages, 100), () -> jobs(pig, stages, 900));
  }

  @SuppressWarnings("deprecation") // Pig offers no other way to a job's counters.
  private static void jobs(PigServer pig, Stages stages, int count) throws IOException {
    String out = stages.file + ".out";
    for (int job = 0; job < count; job++) {
      JobStats stats =
          pig.store("c", out, "PigStorage").getStatistics().getJobGraph().getJobList().get(0);
      assertEquals(
          stages.rows,
          ((MRJobStats) stats)
              .getHadoopCounters()
              .findCounter("pigiron", "ROWS_JOINED")
              .getValue());
      pig.deleteFile(out);
    }
  }

  private static void assertFlat(Stages stages, Executable warmUp, Executable work)
      throws Throwable {
    warmUp.execute();
    awaitLocalJobs();
    long held = stages.heldBytes();
    OpenHandles handles = new OpenHandles(stages);
    long files = openFiles();
    long resident = residentKilobytes();
    long committed = committedKilobytes();
    work.execute();
    awaitLocalJobs();
    assertEquals(held, stages.heldBytes());
    assertEquals(files, openFiles(), "Open files");
    // Each stage takes about a megabyte; the JVM's compiler accounts for some growth.
    assertGrowth("Resident memory", residentKilobytes() - resident, 24);
    assertGrowth("The JVM's classes and code", committedKilobytes() - committed, 16);
    assertEquals(0, handles.count(), "Open stages");
  }

  private static void assertGrowth(String what, long kilobytes, int mostMegabytes) {
    assertTrue(kilobytes < mostMegabytes * 1024L, () -> what + " grew by " + kilobytes + " KB");
  }

  /** A local job's thread still deletes its files after it has told Pig of its success. */
  private static void awaitLocalJobs() throws InterruptedException {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getClass().getEnclosingClass() == LocalJobRunner.class) {
        thread.join();
      }
    }
  }

  /** Four stages each: one ends, one spills, one is abandoned as it spills, and one fails. */
  private static void rounds(Stages stages, int count) throws IOException {
    String plan = stages.selfJoin();
    PlanBuilder builder = new PlanBuilder();
    Expr number = Stages.number(builder);
    Object byZero = Stages.side(builder, Expr.of(Type.LONG, "remainder", number, number), null);
    int join = stages.join(builder, "replicated", stages.scan(builder, false), byZero, 1);
    String failing = Stages.write(builder, join, builder.carried(1, number));
    for (int round = 0; round < count; round++) {
      stages.run(plan, Stages.AMPLE);
      assertTrue(stages.run(plan, Stages.SCANT).containsKey("SPILLED_BYTES"));
      try (Stage abandoned = stages.start(plan, Stages.SCANT)) {
        Stages.drain(abandoned);
        abandoned.offerEnd();
        assertNotNull(abandoned.poll());
      }
      assertThrows(IOException.class, () -> stages.run(failing, Stages.SCANT));
    }
  }

  private static long openFiles() throws IOException {
    try (Stream<Path> files = Files.list(Paths.get("/proc/self/fd"))) {
      return files.count();
    }
  }

  private static long residentKilobytes() throws IOException {
    try (Stream<String> lines = Files.lines(Paths.get("/proc/self/status"))) {
      return lines
          .filter(line -> line.startsWith("RssAnon"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    }
  }

  private static long committedKilobytes() {
    return ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getCommitted() >> 10;
  }

  /** Each kind of expression at its deepest, under each kind of step at its deepest. */
  private static Stages deepestPlans(Stages stages) throws IOException {
    Expr zero = Expr.integer(Type.LONG, 0);
    Expr truth = Expr.integer(Type.BOOLEAN, 1);
    Callback unused =
        new Callback(null, true, emptyList(), ArgumentAdapter.NONE, ValueEncoding.LONG);
    List<BiFunction<PlanBuilder, Expr, Expr>> nestings =
        Arrays.asList(
            (plan, inner) -> Expr.of(Type.LONG, "add", inner, zero),
            (plan, inner) -> Expr.of(Type.LONG, "choose", truth, inner, zero),
            (plan, inner) -> inner.castTo(Type.DOUBLE).castTo(Type.LONG),
            (plan, inner) ->
                plan.call("org.apache.pig.builtin.LongAbs", unused, singletonList(inner)),
            (plan, inner) -> plan.define(Expr.of(Type.LONG, Json.object("value", plan.id(inner)))));
    for (BiFunction<PlanBuilder, Expr, Expr> nesting : nestings) {
      Function<PlanBuilder, Expr> deep = plan -> nest(plan, nesting);
      stages.run(steps(stages, truth, deep), Stages.AMPLE);
      stages.run(joins(stages, "replicated", 1, deep), Stages.SCANT);
      stages.run(joins(stages, "replicated", 126, deep), Stages.SCANT);
      stages.run(joins(stages, "merge", 1, deep), Stages.AMPLE);
    }
    return stages;
  }

  /** A bare reference does not know its depth, so the nestings are counted too. */
  private static Expr nest(PlanBuilder plan, BiFunction<PlanBuilder, Expr, Expr> nesting) {
    Expr deep = Stages.number(plan);
    for (int depth = deep.depth; depth < DEEPEST; depth = Math.max(depth + 1, deep.depth)) {
      deep = nesting.apply(plan, deep);
    }
    return deep;
  }

  private static String steps(Stages stages, Expr condition, Function<PlanBuilder, Expr> value) {
    PlanBuilder plan = new PlanBuilder();
    Expr deep = plan.define(value.apply(plan));
    int node =
        plan.node(
            "compute",
            Json.object("values", singletonList(plan.id(deep))),
            stages.scan(plan, false));
    for (int depth = 2; depth < DEEPEST; depth++) {
      node = plan.node("filter", Json.object("condition", plan.id(condition)), node);
    }
    return Stages.write(plan, node, deep);
  }

  /** Joins, each with some more inputs, until the stage has as many nodes as a plan has steps. */
  private static String joins(
      Stages stages, String strategy, int more, Function<PlanBuilder, Expr> firstKey) {
    PlanBuilder plan = new PlanBuilder();
    int node = stages.scan(plan, false);
    Expr key = plan.define(firstKey.apply(plan));
    Expr position = Expr.of(Type.LONG, "position");
    // Nodes are numbered from 0.
    while (node + 3 <= DEEPEST) {
      Object first = Stages.side(plan, key, strategy.equals("merge") ? position : null);
      node = stages.join(plan, strategy, node, first, Math.min(more, DEEPEST - node - 2));
      key = plan.carried(0, key);
      position = plan.carried(0, position);
    }
    return Stages.write(plan, node, key);
  }
}
