package pigiron.it.planner;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.harness.OwnJvm.assertHas;
import static pigiron.it.harness.Script.script;
import static pigiron.it.loaders.Loaders.name;

import org.apache.hadoop.conf.Configuration;
import org.apache.pig.EvalFunc;
import org.apache.pig.data.Tuple;
import org.apache.pig.impl.util.UDFContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.Run;
import pigiron.it.loaders.Loaders;
import pigiron.settings.Settings;

/** Which settings are accepted, and the memory that follows from YARN's. */
class SettingsTest {
  private static final long MB = 1 << 20;
  private static final long HEAP = 512 * MB;
  private static final String FAIR =
      "yarn.resourcemanager.scheduler.class="
          + "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler ";

  /** Takes settings such as {@code a=1 b=2}. */
  private static Configuration conf(String settings) {
    Configuration conf = new Configuration(false);
    for (String setting : settings.split(" ", -1)) {
      conf.set(setting.split("=", 2)[0], setting.split("=", 2)[1]);
    }
    return conf;
  }

  /** The megabytes of the container that a task's budget is taken from. */
  private static long container(Configuration conf, long heap) {
    return (Settings.memoryInContainer(conf, heap) + heap) / MB + 128;
  }

  @ParameterizedTest
  @CsvSource({
    "pigiron.enable=false, no setting pigiron.enable; the nearest is pigiron.enabled",
    "Pigiron.Strict=true, the nearest is pigiron.strict",
    "pigiron.max.record=1m, no setting pigiron.max.record",
    "pigiron.memory.mb=100, the nearest is pigiron.memory",
    "pigiron.layout=any, set it to stock or free",
    "pigiron.hdfs.native=yes, set it to true or false",
    "pigiron.record.max=long, a number of bytes",
    "pigiron.record.delimiter.base64=<>, Base64"
  })
  void refusesWhatDoesNotExistOrCannotBeRead(String setting, String message) {
    Exception error =
        assertThrows(IllegalArgumentException.class, () -> Settings.check(conf(setting)));
    assertHas(error.toString(), message);
  }

  @Test
  void acceptsEverySetting() {
    Configuration all =
        conf(
            "pigiron.enabled=true pigiron.strict=false pigiron.memory=1g pigiron.broadcast=0"
                + " pigiron.record.max=1m pigiron.hdfs.native=false pigiron.library.dir=lib"
                + " pigiron.record.delimiter.base64=Ag== pigiron.layout=free");
    Settings.check(all);
    assertTrue(Settings.isLayoutFree(all));
    assertFalse(Settings.isLayoutFree(new Configuration(false)));
  }

  @Test
  void aMisspeltSettingFailsTheScriptBeforeAnyJob() {
    Run run =
        script("SET pigiron.enable false;", "a = LOAD '$in/a' USING PigStorage();", "DUMP a;")
            .file("a", "1\n")
            .failsWith("the nearest is pigiron.enabled");
    assertEquals(0, run.jobs().size());
  }

  @ParameterizedTest
  @CsvSource({
    "yarn.scheduler.minimum-allocation-mb=1024, 2048",
    "yarn.scheduler.minimum-allocation-mb=512 yarn.scheduler.increment-allocation-mb=100, 1536",
    "yarn.scheduler.maximum-allocation-mb=1800, 1800",
    FAIR + "yarn.scheduler.minimum-allocation-mb=512, 2048",
    FAIR + "yarn.scheduler.increment-allocation-mb=128, 1152",
    FAIR
        + "yarn.scheduler.increment-allocation-mb=128 yarn.scheduler.minimum-allocation-mb=2000, 2048",
    FAIR + "yarn.resource-types.memory-mb.increment-allocation=256Mi, 1280",
    FAIR
        + "yarn.resource-types.memory-mb.increment-allocation=200 yarn.scheduler.increment-allocation-mb=1, 1200"
  })
  void aRequestIsRoundedAsTheSchedulerDoes(String settings, long granted) {
    assertEquals(granted, container(conf("mapreduce.reduce.memory.mb=1100 " + settings), HEAP));
  }

  @Test
  void aVertexOfUnknownKindHasTheSmallestContainerThatHoldsItsHeap() {
    String sizes = "exectype=TEZ mapreduce.map.memory.mb=2048 mapreduce.reduce.memory.mb=4096";
    assertEquals(2048, container(conf(sizes), 1600 * MB));
    assertEquals(4096, container(conf(sizes), 3200 * MB));
    assertEquals(3072, container(conf(sizes + " tez.task.resource.memory.mb=3072"), HEAP));
  }

  @Test
  @Everywhere
  void aTaskWithAnyLoaderIsAMapAndOneAfterAShuffleIsAReducer() {
    script(
            "DEFINE container " + ContainerSize.class.getName().replace("$", "\\$") + ";",
            "a = LOAD '$in/a' USING " + name(Loaders.Uncommented.class) + "() AS (line:chararray);",
            "b = FOREACH a GENERATE container(line) AS mapped;",
            "c = FOREACH (GROUP b BY mapped) GENERATE group, container(b);",
            "STORE c INTO '$out' USING PigStorage();")
        .file("a", "1\n")
        .set("mapreduce.map.memory.mb", 3072)
        .set("mapreduce.reduce.memory.mb", 2048)
        .withoutPlanner()
        .partlyNative()
        .stores("3072\t2048");
  }

  /** The container that the calling task would count on under YARN. */
  public static final class ContainerSize extends EvalFunc<Long> {
    @Override
    public Long exec(Tuple input) {
      return container(UDFContext.getUDFContext().getJobConf(), HEAP);
    }
  }
}
