package pigiron.it.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static pigiron.it.cluster.Cluster.assertSameRows;
import static pigiron.it.cluster.Cluster.rows;
import static pigiron.it.harness.Script.script;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.FileSystemCounter;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.junit.jupiter.api.Test;
import pigiron.LoaderInputFormat;
import pigiron.it.harness.OnlyOnCluster;
import pigiron.it.harness.Platform;
import pigiron.it.harness.Run;

/** Loads and joins in real containers. A job is dear here, so each checks many things. */
@OnlyOnCluster
class ClusterJobsTest {
  private static final int FACTS = 6000;
  private static final int NAMES = 500;

  @Test
  void delimitersAcrossBlocks() {
    // Records of 17 and 19 bytes put every byte of a delimiter at the end of some block of 512.
    String ctrlB = String.join("", rows(600, i -> String.format("%05d\u0001two\nlines!\u0002", i)));
    String tags = String.join("", rows(600, i -> String.format("%05d;;a;b</rxy</r>", 600 + i)));
    Run run =
        script(
                "a = LOAD '$in/ctrl-b' USING NewPigStorage('\\u0001') AS (id:int, v:chararray);",
                "b = LOAD '$in/tags' USING NewPigStorage(';;', '-record=</r>')"
                    + " AS (id:int, v:chararray);",
                "both = UNION a, b;",
                "flat = FOREACH both GENERATE id, REPLACE(v, '\\n', '+');",
                "STORE flat INTO '$out' USING PigStorage(',');")
            .file("ctrl-b", ctrlB)
            .file("tags", tags)
            .set("dfs.blocksize", 512)
            .set("pig.maxCombinedSplitSize", 1 << 20)
            .set("pigiron.hdfs.native", true)
            .inAnyOrder()
            .stores(rows(1200, i -> i + (i < 600 ? ",two+lines!" : ",a;b</rxy")));
    assertEquals(Arrays.asList("in/ctrl-b: 600", "in/tags: 600"), run.recordsRead());
    assertEquals(Arrays.asList("out: 1200"), run.recordsStored());
    assertTrue(run.counter("HDFS_NATIVE_BYTES") >= ctrlB.length() + tags.length());
    assertEquals(0, run.counter("HDFS_STREAM_BYTES"));
  }

  @Test
  void loaderInputFormatInAPlainJob() throws Exception {
    assumeFalse(Platform.isTez());
    Path in = Cluster.write(8192, 1000, i -> String.format("record %05d<=>", i));
    Path out = Platform.freshPath();
    Job job = Job.getInstance();
    job.setJar(Platform.jar().getPath());
    job.setInputFormatClass(LoaderInputFormat.class);
    job.setNumReduceTasks(0);
    LoaderInputFormat.setRecordDelimiter(job, "<=>");
    LoaderInputFormat.addInputPath(job, in);
    FileOutputFormat.setOutputPath(job, out);
    assertTrue(job.waitForCompletion(false));

    FileStatus[] parts = Platform.fileSystem().globStatus(new Path(out, "part-*"));
    assertEquals(2, parts.length);
    List<String> lines = new ArrayList<>();
    for (FileStatus part : parts) {
      try (BufferedReader reader =
          new BufferedReader(
              new InputStreamReader(Platform.fileSystem().open(part.getPath()), UTF_8))) {
        reader.lines().forEach(lines::add);
      }
    }
    assertEquals(rows(1000, i -> String.format("%d\trecord %05d", i * 15, i)), lines);
    assertEquals(1000, job.getCounters().findCounter("pigiron", "ROWS_READ").getValue());
    assertTrue(
        job.getCounters().findCounter("HDFS", FileSystemCounter.BYTES_READ).getValue() >= 15_000);
  }

  @Test
  void aReplicatedSideComesThroughTheCache() {
    String facts = facts();
    Run run =
        script(
                "facts = LOAD '$in/facts' USING PigStorage() AS (key:int, id:int);",
                "names = LOAD '$in/names' USING PigStorage() AS (key:int, name:chararray);",
                "both = JOIN facts BY key, names BY key USING 'replicated';",
                "STORE both INTO '$out' USING PigStorage();")
            .file("facts", facts)
            .file("names", names())
            .joinedBy("both", "replicated")
            .stores(joined(false));
    assertEquals(Arrays.asList("in/facts: " + FACTS, "in/names: " + NAMES), run.recordsRead());
    assertEquals(Arrays.asList("out: " + joined(false).size()), run.recordsStored());
    assertEquals(
        facts.length(),
        run.counter("HDFS_NATIVE_BYTES") + run.counter("HDFS_STREAM_BYTES"),
        "Only the large side should be read from HDFS");
  }

  @Test
  void theOtherJoins() {
    Run run =
        script(
                "facts = LOAD '$in/facts' USING PigStorage() AS (key:int, id:int);",
                "names = LOAD '$in/names' USING PigStorage() AS (key:int, name:chararray);",
                "unique = DISTINCT names;",
                "made = JOIN facts BY key LEFT, unique BY key USING 'replicated';",
                "STORE made INTO '$out/made' USING PigStorage();",
                "shuffled = JOIN facts BY key FULL, names BY key PARALLEL 2;",
                "STORE shuffled INTO '$out/shuffled' USING PigStorage();",
                "spread = JOIN facts BY key, names BY key USING 'skewed' PARALLEL 2;",
                "STORE spread INTO '$out/spread' USING PigStorage();",
                "sorted = LOAD '$in/sorted' USING PigStorage() AS (key:int, id:int);",
                "index = LOAD '$in/index' USING PigStorage() AS (key:int, name:chararray);",
                "merged = JOIN sorted BY key, index BY key USING 'merge';",
                "STORE merged INTO '$out/merged' USING PigStorage();")
            .file("facts", facts())
            .file("names", names())
            .file("sorted", facts())
            .file("index", names())
            .splitSize(30_000)
            .joinedBy("made", "replicated")
            .joinedBy("shuffled", "shuffle")
            .joinedBy("spread", "skewed")
            .joinedBy("merged", "merge")
            .succeeds();
    assertEquals(joined(true), run.rows("made"), "replicated");
    assertSameRows(joined(true), run.rows("shuffled"), "shuffle");
    assertSameRows(joined(false), run.rows("spread"), "skewed");
    assertEquals(joined(false), run.rows("merged"), "merge");
    assertEquals(2, run.parts("shuffled").size());
    assertTrue(run.parts("spread").stream().allMatch(part -> part.contains("\tname 0\n")));
    assertTrue(run.counter("ROWS_PROBED") >= 2 * FACTS);
  }

  /** Sorted. Key 0 is hot, and only the even keys below 1000 have a name. */
  private static int key(int fact) {
    return Math.max(0, fact - FACTS * 2 / 3);
  }

  private static String facts() {
    return String.join("", rows(FACTS, i -> key(i) + "\t" + i + "\n"));
  }

  private static String names() {
    return String.join("", rows(NAMES, i -> 2 * i + "\tname " + 2 * i + "\n"));
  }

  private static List<String> joined(boolean keepsAllFacts) {
    IntFunction<String> name = i -> isNamed(i) ? key(i) + "\tname " + key(i) : "\t";
    return IntStream.range(0, FACTS)
        .filter(i -> keepsAllFacts || isNamed(i))
        .mapToObj(i -> key(i) + "\t" + i + "\t" + name.apply(i))
        .collect(toList());
  }

  private static boolean isNamed(int fact) {
    return key(fact) % 2 == 0 && key(fact) < 2 * NAMES;
  }
}
