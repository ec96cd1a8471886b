package pigiron.it.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static pigiron.it.cluster.Cluster.fault;

import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import pigiron.LoaderInputFormat;
import pigiron.it.harness.OnlyOnCluster;
import pigiron.it.harness.Platform;

/** Which reader takes a file from HDFS, and that the records are Hadoop's. No job runs. */
@OnlyOnCluster
class HdfsReaderTest {
  private static final int RECORDS = 2000;

  private final Configuration conf = new Configuration();
  private final Counters counters = new Counters();

  HdfsReaderTest() {
    conf.set("textinputformat.record.delimiter", "\u0002");
    conf.setBoolean("pigiron.hdfs.native", true);
  }

  @BeforeAll
  static void onOneEngineOnly() {
    assumeFalse(Platform.isTez());
  }

  @Test
  void everySplitHasHadoopsRecordsAndItsBytesAreCounted() throws Exception {
    Path file = smallFile();
    for (long start = 0; start < length(file); start += 4096) {
      FileSplit split = new FileSplit(file, start, 4096, null);
      List<String> expected = read(new TextInputFormat(), split);
      long countedByHadoop = bytesRead();
      long countedByUs = counter("HDFS_NATIVE_BYTES");
      assertEquals(expected, read(new LoaderInputFormat(), split));
      assertEquals(counter("HDFS_NATIVE_BYTES") - countedByUs, bytesRead() - countedByHadoop);
    }
    assertTrue(counter("HDFS_NATIVE_BYTES") >= length(file));
    assertEquals(0, counter("HDFS_STREAM_BYTES"));
  }

  @Test
  void theSettingTurnsItOff() throws Exception {
    conf.setBoolean("pigiron.hdfs.native", false);
    assertReadBy("HDFS_STREAM_BYTES", "HDFS_NATIVE_BYTES", smallFile());
  }

  @Test
  void aFileThatIsBeingWrittenIsLeftToHadoop() throws Exception {
    Path file = Platform.freshPath();
    try (FSDataOutputStream out = Platform.fileSystem().create(file, true, 512, (short) 2, 4096)) {
      for (int i = 0; i < RECORDS; i++) {
        out.write((record(i) + "\u0002").getBytes(UTF_8));
      }
      // Only the first flush in a block tells the NameNode, which so knows half of this record.
      out.writeBytes("first half");
      out.hflush();
      out.writeBytes(", second half\u0002");
      out.hflush();
      assertTrue(length(file) < out.getPos(), "The NameNode should lag behind");
      assertReadBy("HDFS_STREAM_BYTES", "HDFS_NATIVE_BYTES", file);
    }
  }

  @Test
  void aNameServiceWhoseFirstNameNodeIsDown() throws Exception {
    conf.set("dfs.nameservices", "pair");
    conf.set("dfs.ha.namenodes.pair", "down,up");
    conf.set("dfs.namenode.rpc-address.pair.down", "worker1:8020");
    conf.set("live.host", "master");
    conf.set("dfs.namenode.rpc-address.pair.up", "${live.host}:8020");
    conf.set(
        "dfs.client.failover.proxy.provider.pair",
        "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider");
    assertReadBy("HDFS_NATIVE_BYTES", "HDFS_STREAM_BYTES", new Path("hdfs://pair" + smallFile()));
  }

  @Test
  void aUrlWithoutAPort() throws Exception {
    assertReadBy("HDFS_NATIVE_BYTES", "HDFS_STREAM_BYTES", new Path("hdfs://master" + smallFile()));
  }

  @Test
  void aFileThatTheUserMayNotRead() throws Exception {
    Path file = smallFile();
    Platform.fileSystem().setPermission(file, new FsPermission("600"));
    FileSplit split = whole(file);
    PrivilegedExceptionAction<List<String>> reading = () -> read(new LoaderInputFormat(), split);
    UserGroupInformation guest = UserGroupInformation.createRemoteUser("guest");
    String message = assertThrows(IOException.class, () -> guest.doAs(reading)).toString();
    assertTrue(message.contains("Permission denied: user=guest"), message);
    assertEquals(0, counter("HDFS_NATIVE_BYTES"));
  }

  /** The native reader never returns to a DataNode that has failed it, so Hadoop's must go on. */
  @Test
  void dataNodesStopInMidRead() throws Exception {
    int count = 1_500_000;
    Path file = Cluster.write(1 << 20, count, i -> record(i) + "\u0002");
    List<String> records = new ArrayList<>();
    String stopped = "worker1";
    fault("stop-datanode", stopped);
    try (RecordReader<LongWritable, Text> reader = open(new LoaderInputFormat(), whole(file))) {
      while (reader.nextKeyValue()) {
        records.add(reader.getCurrentValue().toString());
        if (records.size() == count / 2) {
          assertEquals(0.5, reader.getProgress(), 0.2);
          assertEquals(0, counter("HDFS_STREAM_BYTES"));
          fault("start-datanode", stopped);
          stopped = "worker2";
          fault("stop-datanode", stopped);
        }
      }
    } finally {
      fault("start-datanode", stopped);
    }
    assertIterableEquals(Cluster.rows(count, HdfsReaderTest::record), records);
    assertTrue(counter("HDFS_STREAM_BYTES") > 0);
  }

  private void assertReadBy(String used, String unused, Path file) throws Exception {
    List<String> expected = read(new TextInputFormat(), whole(file));
    assertTrue(expected.size() > RECORDS / 2);
    assertIterableEquals(expected, read(new LoaderInputFormat(), whole(file)));
    assertTrue(counter(used) >= length(file), used);
    assertEquals(0, counter(unused), unused);
  }

  private static String record(int number) {
    return number + "\u0001two\nlines";
  }

  private static Path smallFile() throws IOException {
    return Cluster.write(4096, RECORDS, i -> record(i) + "\u0002");
  }

  private long length(Path file) throws IOException {
    return file.getFileSystem(conf).getFileStatus(file).getLen();
  }

  private FileSplit whole(Path file) throws IOException {
    return new FileSplit(file, 0, length(file), null);
  }

  private long counter(String name) {
    return counters.findCounter("pigiron", name).getValue();
  }

  private static long bytesRead() {
    return FileSystem.getGlobalStorageStatistics().get("hdfs").getLong("bytesRead");
  }

  private List<String> read(InputFormat<LongWritable, Text> format, FileSplit split)
      throws IOException, InterruptedException {
    List<String> records = new ArrayList<>();
    try (RecordReader<LongWritable, Text> reader = open(format, split)) {
      while (reader.nextKeyValue()) {
        records.add(reader.getCurrentKey() + " " + reader.getCurrentValue());
      }
    }
    return records;
  }

  private RecordReader<LongWritable, Text> open(
      InputFormat<LongWritable, Text> format, FileSplit split)
      throws IOException, InterruptedException {
    TaskAttemptContext context =
        new TaskAttemptContextImpl(conf, new TaskAttemptID()) {
          @Override
          public Counter getCounter(String group, String name) {
            return counters.findCounter(group, name);
          }
        };
    RecordReader<LongWritable, Text> reader = format.createRecordReader(split, context);
    reader.initialize(split, context);
    return reader;
  }
}
