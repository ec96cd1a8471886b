package pigiron.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/** A new JVM like this one, which works in a directory of the test's. */
public final class OwnJvm {
  private final Path directory;
  private final List<String> options =
      new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
  private final List<String> classPath =
      new ArrayList<>(
          Arrays.asList(System.getProperty("java.class.path").split(File.pathSeparator, -1)));
  private String typed = "";
  private boolean isContainer;
  private int seconds = 600;

  public OwnJvm(Path directory) {
    this.directory = directory;
    // On Java 8, Gradle starts its workers through a security manager of its own.
    options.removeIf(option -> option.matches("-Xms.*|-Djava.security.manager=.*"));
    options.add("-Djava.io.tmpdir=" + directory);
    classPath.add(0, directory.toString());
  }

  public OwnJvm with(String... more) {
    options.addAll(Arrays.asList(more));
    return this;
  }

  /** Adds to the end of the class path. */
  public OwnJvm withClassPath(String entries) {
    classPath.add(entries);
    return this;
  }

  /** Takes some jars off the class path. */
  public OwnJvm without(Predicate<File> isUnwanted) {
    assertTrue(classPath.removeIf(entry -> isUnwanted.test(new File(entry))), "No such jar");
    return this;
  }

  /** Stock Pig, until a script registers the jar. */
  public OwnJvm withoutTheJar() {
    return without(Platform.jar()::equals);
  }

  /** Its tasks take themselves to be in JVMs of their own, and hand no small side down. */
  public OwnJvm asOnYarn() {
    isContainer = true;
    return this;
  }

  /** Expects it to end within this time. */
  public OwnJvm within(int mostSeconds) {
    seconds = mostSeconds;
    return this;
  }

  /** Types the lines into Grunt. */
  public String grunt(String engine, String... lines) throws IOException, InterruptedException {
    typed = String.join("\n", lines) + "\nquit\n";
    return pig("-x", engine);
  }

  /** Pig's own command line. */
  public String pig(String... arguments) throws IOException, InterruptedException {
    with("-Dmapreduce.task.io.sort.mb=4", "-Dpig.ats.enabled=false");
    return run("org.apache.pig.Main", arguments);
  }

  /** Expects success, and returns all that was printed. */
  public String run(String mainClass, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(options);
    command.add(0, System.getProperty("java.home") + "/bin/java");
    command.add(mainClass);
    command.addAll(Arrays.asList(arguments));
    Path printed = directory.resolve("printed");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectInput(Files.write(directory.resolve("typed"), typed.getBytes(UTF_8)).toFile())
            .redirectOutput(printed.toFile())
            .redirectErrorStream(true);
    builder.environment().put("CLASSPATH", String.join(File.pathSeparator, classPath));
    // Otherwise glibc keeps freed memory for each new thread, which would look like a leak.
    builder.environment().put("MALLOC_ARENA_MAX", "1");
    if (isContainer) {
      builder.environment().put("CONTAINER_ID", "container_1_0001_01_000002");
    }
    Process process = builder.start();
    try {
      assertTrue(process.waitFor(seconds, SECONDS), "The JVM did not end");
    } finally {
      process.destroyForcibly();
    }
    String text = new String(Files.readAllBytes(printed), UTF_8);
    assertEquals(0, process.exitValue(), text);
    return text;
  }

  public static void assertHas(String printed, String... parts) {
    for (String part : parts) {
      assertTrue(printed.contains(part), () -> "No \"" + part + "\" in:\n" + printed);
    }
  }
}
