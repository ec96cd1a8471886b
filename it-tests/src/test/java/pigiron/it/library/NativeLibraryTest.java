package pigiron.it.library;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.io.IOUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import pigiron.bridge.NativeLibrary;
import pigiron.it.harness.Platform;

/** Each test loads the library afresh, through a class loader of its own. */
@EnabledOnOs(OS.LINUX)
class NativeLibraryTest {
  private final Properties realProperties = System.getProperties();
  private final Path directory;

  NativeLibraryTest(@TempDir Path directory) {
    this.directory = directory;
  }

  @BeforeEach
  void loadFromTheTestsDirectory() {
    System.setProperties((Properties) realProperties.clone());
    System.setProperty("pigiron.library.dir", directory.toString());
  }

  @AfterEach
  void restoreProperties() {
    System.setProperties(realProperties);
  }

  @Test
  void loadsOnceForEachClassLoaderAndLeavesNoCopy() throws Exception {
    try (URLClassLoader first = loaderWith();
        URLClassLoader second = loaderWith()) {
      load(first);
      load(first);
      load(second);
      assertEquals(2, copiesInMemory());
      assertArrayEquals(new String[0], directory.toFile().list());
    }
  }

  @Test
  void loadsInAnInterruptedThread() throws Exception {
    try (URLClassLoader loader = loaderWith()) {
      Thread.currentThread().interrupt();
      load(loader);
      assertTrue(Thread.interrupted());
      assertEquals(1, copiesInMemory());
    }
  }

  @Test
  void passesOverADirectoryThatDoesNotExist() throws Exception {
    System.setProperty("pigiron.library.dir", directory.resolve("missing").toString());
    System.setProperty("java.io.tmpdir", directory.toString());
    try (URLClassLoader loader = loaderWith()) {
      load(loader);
      assertEquals(1, copiesInMemory());
    }
  }

  @Test
  void passesOverATemporaryDirectoryMountedNoexec() throws Exception {
    String mount = "mount -t tmpfs -o noexec none \"$0\"";
    assumeTrue(inPrivateMounts(mount).start().waitFor() == 0, "This user may not mount.");
    Process child =
        inPrivateMounts(
                mount + " && exec \"$@\"",
                System.getProperty("java.home") + "/bin/java",
                "-Djava.io.tmpdir=" + directory,
                "-cp",
                System.getProperty("java.class.path"),
                PrintMappings.class.getName())
            .start();
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    IOUtils.copyBytes(child.getInputStream(), printed, 4096, true);
    String mappings = new String(printed.toByteArray(), UTF_8);
    assertEquals(0, child.waitFor(), mappings);
    assertTrue(mappings.contains("libpigiron.so (deleted)"), mappings);
    assertEquals(-1, mappings.indexOf(directory.toString()), mappings);
  }

  @Test
  void reportsAndRemembersTheSystemsReason() throws Exception {
    Path damaged = directory.resolve("damaged");
    for (String cpu : Arrays.asList("x86_64", "aarch64")) {
      Path folder = Files.createDirectories(damaged.resolve("pigiron/native/linux-" + cpu));
      Files.write(folder.resolve("libpigiron.so"), new byte[4096]);
    }
    try (URLClassLoader loader = loaderWith(damaged.toFile())) {
      Throwable failure = failureToLoad(loader);
      assertTrue(failure.toString().contains("invalid ELF header"), failure::toString);
      // The message holds a random file name, which a second attempt would change.
      assertEquals(failure.getMessage(), failureToLoad(loader).getMessage());
      assertArrayEquals(new String[] {"damaged"}, directory.toFile().list());
    }
  }

  @Test
  void namesAPlatformThatTheJarLacks() throws Exception {
    System.setProperty("os.arch", "sparc");
    try (URLClassLoader loader = loaderWith()) {
      assertTrue(failureToLoad(loader).toString().contains("no native library for linux-sparc"));
    }
  }

  /** Runs in a JVM of its own. */
  static final class PrintMappings {
    private PrintMappings() {}

    public static void main(String[] arguments) throws IOException {
      NativeLibrary.load();
      mappings().forEach(System.out::println);
    }
  }

  private ProcessBuilder inPrivateMounts(String script, String... arguments) {
    List<String> command = new ArrayList<>(Arrays.asList("env", "unshare", "-rm", "sh", "-c"));
    command.addAll(Arrays.asList(script, directory.toString()));
    command.addAll(Arrays.asList(arguments));
    return new ProcessBuilder(command).redirectErrorStream(true);
  }

  private static URLClassLoader loaderWith(File... beforeTheJar) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (File file : beforeTheJar) {
      urls.add(file.toURI().toURL());
    }
    urls.add(Platform.jar().toURI().toURL());
    return new URLClassLoader(urls.toArray(new URL[0]), null);
  }

  private static void load(ClassLoader loader) throws ReflectiveOperationException {
    loader.loadClass(NativeLibrary.class.getName()).getMethod("load").invoke(null);
  }

  private static Throwable failureToLoad(ClassLoader loader) {
    Throwable failure =
        assertThrows(InvocationTargetException.class, () -> load(loader)).getTargetException();
    assertEquals(IOException.class, failure.getClass());
    return failure;
  }

  private long copiesInMemory() throws IOException {
    return mappings().stream()
        .filter(line -> line.contains(directory.toString()))
        .map(line -> line.substring(line.indexOf('/')))
        .distinct()
        .count();
  }

  private static List<String> mappings() throws IOException {
    List<String> mappings = new ArrayList<>(Files.readAllLines(Paths.get("/proc/self/maps")));
    // A load that fails can leave a mapping behind, but not one that is executable.
    mappings.removeIf(line -> !line.contains(" r-xp "));
    return mappings;
  }
}
