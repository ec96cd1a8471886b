package pigiron.it.harness;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.util.Properties;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.pig.impl.util.PropertiesUtil;
import org.apache.tez.client.TezApiVersionInfo;
import pigiron.bridge.NativeLibrary;

/** Where this JVM's tests run. The class path decides the version of Pig and the cluster. */
public final class Platform {
  /** One of local, tez_local, mapreduce and tez. */
  public static final String EXEC_TYPE = System.getProperty("it.exectype", "local");

  private static final String TEMPORARY = System.getProperty("java.io.tmpdir");

  static {
    // Tez reads this setting from a new configuration, not from the script's.
    if (isTez() && !isCluster()) {
      Configuration.addDefaultResource("pigiron/it/harness/quick-files.xml");
    }
  }

  private Platform() {}

  public static boolean isTez() {
    return EXEC_TYPE.startsWith("tez");
  }

  public static boolean isCluster() {
    return !EXEC_TYPE.endsWith("local");
  }

  static boolean isLocalTez09() {
    return isTez() && !isCluster() && new TezApiVersionInfo().getVersion().startsWith("0.9.");
  }

  /** The jar under test. */
  public static File jar() {
    try {
      return new File(
          NativeLibrary.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  /** HDFS on a cluster, else the local disk. */
  public static FileSystem fileSystem() throws IOException {
    Configuration conf = new Configuration();
    if (isCluster()) {
      return FileSystem.get(conf);
    }
    // Hadoop keeps the first instance for all later callers.
    conf.setClass("fs.file.impl", QuickLocalFiles.class, FileSystem.class);
    return FileSystem.getLocal(conf);
  }

  /** A path on {@link #fileSystem} that nothing else uses. */
  public static Path freshPath() {
    return new Path(isCluster() ? "/tmp" : TEMPORARY, "case-" + UUID.randomUUID());
  }

  static int secondsPerScript() {
    return Integer.getInteger("it.seconds", isCluster() ? 600 : 120);
  }

  public static Properties pigProperties() {
    Properties properties = PropertiesUtil.loadDefaultProperties();
    // A fetch runs no job, and so has no counters to show that Rust read the rows.
    properties.setProperty("opt.fetch", "false");
    properties.setProperty("pig.ats.enabled", "false");
    properties.setProperty("pig.jobcontrol.sleep", isCluster() ? "200" : "20");
    if (isCluster()) {
      properties.setProperty("pig.additional.jars.uris", jar().getPath());
      // A session that the next script cannot use would hold its memory for five minutes.
      properties.setProperty("pig.tez.session.reuse", "false");
      return properties;
    }
    properties.setProperty("fs.file.impl", QuickLocalFiles.class.getName());
    properties.setProperty("pig.temp.dir", TEMPORARY);
    properties.setProperty("hadoop.tmp.dir", TEMPORARY + "/hadoop");
    properties.setProperty("mapreduce.jobtracker.staging.root.dir", TEMPORARY + "/staging");
    properties.setProperty("mapreduce.task.io.sort.mb", "4");
    properties.setProperty("tez.runtime.io.sort.mb", "32");
    properties.setProperty("tez.runtime.unordered.output.buffer.size-mb", "4");
    properties.setProperty("tez.am.task.max.failed.attempts", "1");
    return properties;
  }
}
