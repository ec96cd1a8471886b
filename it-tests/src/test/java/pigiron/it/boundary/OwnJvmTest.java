package pigiron.it.boundary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import pigiron.it.harness.OwnJvm;

/** Runs each of the {@link Strains} in a JVM of its own. */
class OwnJvmTest {
  private static final Pattern JNI_COMPLAINT = Pattern.compile("in native method|WARNING: JNI");

  private final Path directory;

  OwnJvmTest(@TempDir Path directory) {
    this.directory = directory;
  }

  @Test
  void theJvmsOwnChecksFindNothing() throws Exception {
    String printed = run("callbacks", "-Xcheck:jni");
    assertFalse(JNI_COMPLAINT.matcher(printed).find(), printed);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aThousandStagesLeaveNoMemoryOrFiles() throws Exception {
    run("thousand", "-Xms128m", "-Xmx128m", "-XX:+AlwaysPreTouch");
  }

  /** This takes four minutes, so {@code make soak} runs it. */
  @Test
  @EnabledOnOs(OS.LINUX)
  @EnabledIfSystemProperty(named = "it.sweep", matches = "true")
  void aThousandJobsLeaveNoMemoryOrFiles() throws Exception {
    // Most of a tiny job's time goes into copying settings, and local mode needs none of these.
    for (String part : Arrays.asList("yarn", "hdfs", "hdfs-rbf")) {
      Files.write(directory.resolve(part + "-default.xml"), "<configuration/>".getBytes(UTF_8));
    }
    run("jobs", "-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch");
  }

  @Test
  void theDeepestPlansFitInHalfAStack() throws Exception {
    run("deepest");
  }

  private String run(String strain, String... options) throws Exception {
    String printed =
        new OwnJvm(directory)
            .with(options)
            .run(Strains.class.getName(), strain, directory.toString());
    assertTrue(printed.contains(Strains.SURVIVED), printed);
    return printed;
  }
}
