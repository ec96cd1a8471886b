package pigiron.it.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import pigiron.it.cloud.MockStore.Request;
import pigiron.it.harness.Platform;
import pigiron.it.harness.Script;

/** Scripts from S3 to S3, under each of S3A's committers, give stock's objects. */
class S3ScriptsTest {
  private static final int ROWS = 20_000;

  enum Work {
    SCAN(20, "c = FILTER a BY id % 3 == 0;"),
    REPLICATED(40, "c = JOIN a BY key, b BY key USING 'replicated';"),
    SHUFFLE(50, "c = JOIN a BY key, b BY key PARALLEL 2;"),
    SKEWED(70, "c = JOIN a BY key, b BY key USING 'skewed' PARALLEL 2;"),
    MERGE(50, "c = JOIN a BY key, b BY key USING 'merge';"),
    GROUP(30, "c = FOREACH (GROUP a BY key PARALLEL 2) GENERATE group, SUM(a.id);"),
    ORDER(30, "c = ORDER a BY id DESC;"),
    OVERWRITE(220, "c = FILTER a BY id % 3 == 0;");

    /** The most that planning, and the journal of -overwrite, may add to stock's requests. */
    final int extraRequests;

    final String statement;

    Work(int extraRequests, String statement) {
      this.extraRequests = extraRequests;
      this.statement = statement;
    }
  }

  /** The committer does not depend on the operators, so only a sweep tries every pair. */
  static List<Arguments> cases() {
    List<Arguments> cases = new ArrayList<>();
    for (String committer : new String[] {"file", "directory", "magic"}) {
      for (Work work : Work.values()) {
        if (Boolean.getBoolean("it.sweep") || committer.equals("magic") || work == Work.GROUP) {
          cases.add(Arguments.of(work, committer));
        }
      }
    }
    return cases;
  }

  @ParameterizedTest(name = "{0} under the {1} committer")
  @MethodSource("cases")
  void storesStocksObjects(Work work, String committer, @TempDir java.nio.file.Path staging)
      throws IOException {
    try (MockS3 store = new MockS3()) {
      store.put("a/0", lines(0, ROWS / 2, i -> i / 10 + "\t" + i));
      store.put("a/1", lines(ROWS / 2, ROWS, i -> i / 10 + "\t" + i));
      // Stock Pig 0.17 fails in a merge join if the last key of a split has no match.
      store.put("b/0", lines(0, ROWS / 20, i -> 2 * i + 1 + "\tname " + i));
      resetOutput(store, work);
      List<Long> requests = new ArrayList<>();
      List<Long> copies = new ArrayList<>();
      Script script =
          store
              .script(
                  "a = LOAD '$store/a' USING PigStorage() AS (key:int, id:int);",
                  "b = LOAD '$store/b' USING PigStorage() AS (key:int, name:chararray);",
                  work.statement,
                  "STORE c INTO '$store/out' USING PigStorage('\\t', '-overwrite "
                      + (work == Work.OVERWRITE)
                      + "');")
              .splitSize(1 << 20)
              .set("fs.s3a.committer.name", committer)
              .set("fs.s3a.committer.staging.tmp.path", staging.resolve("commits"))
              // Otherwise each part's name ends in the id of its job.
              .set("fs.s3a.committer.staging.unique-filenames", false)
              .set("fs.s3a.buffer.dir", staging.resolve("parts"))
              .then((server, directory) -> {
                requests.add(store.count());
                copies.add(store.count(Request.COPY, "out/"));
                assertEquals(0, store.openUploads());
                download(store, directory);
                resetOutput(store, work);
              });
      if (Platform.isTez()) {
        // Tez's tasks have another job id than its master, which would then miss their files.
        script.set("fs.s3a.committer.uuid", UUID.randomUUID());
        if (work == Work.OVERWRITE) {
          // Stock leaves the old parts there.
          script.stockReplacing("STORE c", "rmf " + store.url() + "/out;\nSTORE c");
        }
      }
      if (work == Work.SHUFFLE || work == Work.MERGE) {
        script.inKeyOrder(0);
      } else if (work == Work.SKEWED) {
        script.inAnyOrder();
      }
      if (work.statement.contains("JOIN")) {
        script.joinedBy("c", work.name().toLowerCase(Locale.ROOT));
      }
      assertFalse(script.sameAsStock().rows().isEmpty());

      long stock = requests.get(0);
      long ours = requests.get(1) - stock;
      String figures =
          String.format("%s, %s: %d requests to stock's %d", work, committer, ours, stock);
      System.out.println(figures);
      assertTrue(ours <= stock + work.extraRequests, figures);
      // Only Hadoop's own committer renames, and -overwrite always uses that one.
      assertEquals(
          work == Work.OVERWRITE || committer.equals("file"),
          store.count(Request.COPY, "out/") > copies.get(0));
    }
  }

  private static String lines(int from, int to, IntFunction<String> line) {
    return IntStream.range(from, to).mapToObj(line).collect(joining("\n", "", "\n"));
  }

  private static void resetOutput(MockS3 store, Work work) {
    store.objects.keySet().removeIf(key -> key.startsWith("out/"));
    if (work == Work.OVERWRITE) {
      store.put("out/_SUCCESS", "");
      store.put("out/part-m-00000", "old\n");
      store.put("out/part-m-00007", "old\n");
    }
  }

  /** S3A's committers put a report of the job into _SUCCESS, which is left out. */
  private static void download(MockS3 store, Path directory) throws IOException {
    for (String key : store.keys("out/")) {
      try (OutputStream out = Platform.fileSystem().create(new Path(directory, key))) {
        out.write((key.equals("out/_SUCCESS") ? "" : store.text(key)).getBytes(UTF_8));
      }
    }
  }
}
