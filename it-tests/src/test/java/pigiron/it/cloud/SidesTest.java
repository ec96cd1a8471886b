package pigiron.it.cloud;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.cloud.ConnectorsTest.assertAtMost;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.pig.Main;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pigiron.ReplicatedJoin;
import pigiron.it.cloud.MockStore.Request;
import pigiron.it.harness.OwnJvm;
import pigiron.it.harness.Platform;
import pigiron.it.harness.Run;

/** Replicated inputs that lie in an object store. */
class SidesTest {
  private static final int TASKS = 4;

  /** YARN fills the distributed cache with the node's own settings, which lack a script's keys. */
  @Test
  void aSideWhoseKeysAreGivenBySetIsNotLeftToTheDistributedCache() throws IOException {
    try (MockStore store = new MockS3()) {
      store.put("side/a", "1\tone\n");
      Run run =
          store
              .script(
                  "SET fs.s3a.access.key '" + MockS3.ACCESS_KEY + "';",
                  "SET fs.s3a.secret.key '" + MockS3.SECRET_KEY + "';",
                  "DEFINE side pigiron.ReplicatedJoin('$store/side', 'id:int, name:chararray', 'id');",
                  "a = LOAD '$in/a' USING PigStorage() AS (id:int);",
                  "b = LOAD '$store/side' USING PigStorage() AS (id:int, name:chararray);",
                  "c = JOIN a BY id, b BY id USING 'replicated';",
                  "d = FOREACH c GENERATE b::name, FLATTEN(side(a::id));",
                  "STORE d INTO '$out' USING PigStorage();")
              .file("a", "1\n2\n")
              .set("fs.s3a.access.key", "wrong")
              // A connector that Hadoop had kept would hide a use of other settings.
              .set("fs.s3a.impl.disable.cache", true)
              .then((server, directory) -> {
                // Local mode has no distributed cache, so this asks what Pig would on a
                // cluster.
                ReplicatedJoin side = new ReplicatedJoin(store.url() + "/side", "id:int", "id");
                assertEquals(Collections.emptyList(), side.getCacheFiles());
              })
              .run();
      assertFalse(run.failed(), run::log);
      assertTrue(run.log().contains("JOIN c: native"), run::log);
      assertEquals(Collections.singletonList("one\t1\tone"), run.rows());
    }
  }

  @Test
  void aSideOfManyFilesIsFetchedOnce(@TempDir Path directory) throws Exception {
    int files = 100;
    try (MockStore store = new MockS3()) {
      IntStream.range(0, files).forEach(id -> store.put("side/" + id, id + "\tkept\n"));
      join(store, directory);
      // The planner may sample a few files besides.
      assertAtMost(files * 3 / 2, store, Request.READ, "side/");
    }
  }

  @Test
  void aLargeSideIsFilteredOnce(@TempDir Path directory) throws Exception {
    String dropped = "\t" + IntStream.range(0, 500).mapToObj(i -> "no").collect(joining()) + "\n";
    try (MockStore store = new MockS3()) {
      String side =
          IntStream.range(0, 80_000)
              .mapToObj(id -> id + (id < TASKS ? "\tkept\n" : dropped))
              .collect(joining());
      store.put("side/a", side);
      join(store, directory);
      long bytes = store.bytesScanned("side/");
      assertTrue(bytes < 2L * side.length(), bytes + " bytes were fetched of " + side.length());
    }
  }

  /** Pig's command line, with the connectors confined to the parent's mock. */
  public static final class ConfinedPig {
    private ConfinedPig() {}

    public static void main(String[] arguments) {
      MockStore.confineConnectors();
      Main.main(arguments);
    }
  }

  /**
   * Joins one row in each task to the side's rows that say "kept". Tasks in one JVM would hand the
   * side down to each other, so this runs in a JVM that takes itself for a container of YARN.
   */
  private static void join(MockStore store, Path directory) throws Exception {
    List<String> script = new ArrayList<>();
    store.settings().forEach((name, value) -> script.add("SET " + name + " '" + value + "';"));
    script.addAll(
        Arrays.asList(
            "SET pig.splitCombination false;",
            "SET pigiron.strict true;",
            "a = LOAD '" + store.url() + "/left' USING PigStorage() AS (id:int);",
            "b = LOAD '" + store.url() + "/side' USING PigStorage() AS (id:int, word:chararray);",
            "c = FILTER b BY word == 'kept';",
            "d = JOIN a BY id, c BY id USING 'replicated';",
            "STORE d INTO '" + store.url() + "/out' USING PigStorage();"));
    Files.write(directory.resolve("join.pig"), script);
    IntStream.range(0, TASKS).forEach(id -> store.put("left/" + id, id + "\n"));

    new OwnJvm(directory)
        .asOnYarn()
        .within(300)
        .with("-D" + MockStore.PORT_PROPERTY + "=" + store.port())
        .with("-Dpig.ats.enabled=false", "-Dmapreduce.task.io.sort.mb=4")
        .run(ConfinedPig.class.getName(), "-x", Platform.EXEC_TYPE, "join.pig");
    assertEquals(
        IntStream.range(0, TASKS).mapToObj(id -> id + "\t" + id + "\tkept").collect(joining("\n")),
        Arrays.stream(store.text("out/").split("\n")).sorted().collect(joining("\n")));
  }
}
