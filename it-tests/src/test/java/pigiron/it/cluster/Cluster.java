package pigiron.it.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import pigiron.it.harness.Platform;
import pigiron.it.harness.Script;

/** What the tests of this package share. */
final class Cluster {
  private Cluster() {}

  /** Runs docker/bin/fault. */
  static void fault(String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(Arrays.asList(arguments));
    command.add(0, "fault");
    assertEquals(0, new ProcessBuilder(command).inheritIO().start().waitFor(), command.toString());
  }

  /** A jar with one class of the tests, for tasks to load. */
  static String jarOf(Class<?> type) throws IOException {
    File jar = File.createTempFile("tests", ".jar");
    jar.deleteOnExit();
    String name = type.getName().replace('.', '/') + ".class";
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar.toPath()));
        InputStream in = type.getResourceAsStream("/" + name)) {
      out.putNextEntry(new JarEntry(name));
      IOUtils.copyBytes(in, out, 4096);
    }
    return jar.getPath();
  }

  /** A new file in HDFS, on both DataNodes, of records that bring their own delimiters. */
  static Path write(long blockSize, int records, IntFunction<String> record) throws IOException {
    Path path = Platform.freshPath();
    try (OutputStream out =
        new BufferedOutputStream(
            Platform.fileSystem().create(path, true, 4096, (short) 2, blockSize))) {
      for (int i = 0; i < records; i++) {
        out.write(record.apply(i).getBytes(UTF_8));
      }
    }
    return path;
  }

  /** A single failure of a task then fails the job. */
  static Script withOneAttempt(Script script) {
    return script
        .set("mapreduce.map.maxattempts", 1)
        .set("mapreduce.reduce.maxattempts", 1)
        .set("tez.am.task.max.failed.attempts", 1);
  }

  static List<String> rows(int count, IntFunction<String> row) {
    return IntStream.range(0, count).mapToObj(row).collect(toList());
  }

  static void assertSameRows(List<String> expected, List<String> actual, String what) {
    assertIterableEquals(
        expected.stream().sorted().collect(toList()),
        actual.stream().sorted().collect(toList()),
        what);
  }
}
