package pigiron.it.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static pigiron.it.cluster.Cluster.rows;
import static pigiron.it.harness.Script.script;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import pigiron.it.harness.OnlyOnCluster;
import pigiron.it.harness.Platform;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;

/** Jobs whose tasks have nothing but tokens, with a side input on a second file system. */
@OnlyOnCluster
class KerberosTest {
  private static final int FACTS = 60_000;
  private static final int NAMES = 3;
  private static final Path SIDE = new Path("hdfs://worker2:8020" + Platform.freshPath());
  private static final List<String> NAMED_FACTS = rows(FACTS, i -> i + "\tname " + key(i));

  @BeforeAll
  static void writeSide() throws IOException {
    assumeTrue(UserGroupInformation.isSecurityEnabled());
    try (OutputStream out = SIDE.getFileSystem(new Configuration()).create(SIDE)) {
      out.write(String.join("", rows(NAMES, i -> i + "\tname " + i + "\n")).getBytes(UTF_8));
    }
  }

  @Test
  void aReplicatedJoin() {
    Run run =
        withFacts(
                loadNames(),
                "both = JOIN facts BY key, names BY key USING 'replicated';",
                "named = FOREACH both GENERATE id, name;",
                "STORE named INTO '$out' USING PigStorage('\\t', '-overwrite true');")
            .joinedBy("both", "replicated")
            .stores(NAMED_FACTS);
    assertEquals(0, run.counter("HDFS_NATIVE_BYTES"));
    assertTrue(run.counter("HDFS_STREAM_BYTES") > 0);
  }

  /** No LOAD names the second file system, so Pig fetches no token for it by itself. */
  @Test
  void theJoinFunctions() {
    String arguments = "('" + SIDE + "', 'key:int, name:chararray', 'key');";
    withFacts(
            "DEFINE held pigiron.ReplicatedJoin" + arguments,
            "DEFINE searched pigiron.MergeJoin" + arguments,
            "once = FOREACH facts GENERATE id, FLATTEN(held(key)) AS (key, first);",
            "twice = FOREACH once GENERATE id, first, FLATTEN(searched(key)) AS (key, second);",
            "named = FOREACH (FILTER twice BY first == second) GENERATE id, second;",
            "STORE named INTO '$out' USING PigStorage();")
        .stores(NAMED_FACTS);
  }

  /** The bags are larger than their share of this memory, and so go to files in HDFS. */
  @Test
  void shuffles() {
    assumeTrue(Platform.isTez(), "MapReduce's shuffle needs libhadoop under Kerberos");
    withFacts(
            loadNames(),
            "both = JOIN facts BY key, names BY key USING 'merge';",
            "bags = FOREACH (GROUP both BY name) GENERATE FLATTEN(both), COUNT(both);",
            "named = FOREACH (ORDER bags BY id PARALLEL 2) GENERATE id, name;",
            "STORE named INTO '$out' USING PigStorage();")
        .set("pigiron.memory", "1m")
        .stores(NAMED_FACTS);
  }

  private static int key(int fact) {
    return fact * NAMES / FACTS;
  }

  private static String loadNames() {
    return "names = LOAD '" + SIDE + "' USING PigStorage() AS (key:int, name:chararray);";
  }

  private static Script withFacts(String... lines) {
    return Cluster.withOneAttempt(
        script(
                "facts = LOAD '$in/facts' USING PigStorage() AS (key:int, id:int);",
                String.join("\n", lines))
            .file("facts", String.join("", rows(FACTS, i -> key(i) + "\t" + i + "\n"))));
  }
}
