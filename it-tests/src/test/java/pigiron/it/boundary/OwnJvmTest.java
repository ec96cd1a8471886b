package pigiron.it.boundary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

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

  @Test
  void theDeepestPlansFitInHalfAStack() throws Exception {
    run("deepest");
  }

  private String run(String strain, String... options) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(System.getProperty("java.home") + "/bin/java");
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(Arrays.asList(options));
    command.addAll(Arrays.asList(Strains.class.getName(), strain, directory.toString()));
    File log = directory.resolve("log").toFile();
    ProcessBuilder child = new ProcessBuilder(command).directory(directory.toFile());
    child.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    int status = child.redirectErrorStream(true).redirectOutput(log).start().waitFor();
    String printed = new String(Files.readAllBytes(log.toPath()), UTF_8);
    assertEquals(0, status, printed);
    assertTrue(printed.contains(Strains.SURVIVED), printed);
    return printed;
  }
}
