package pigiron.bridge;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Loads the Rust library from the jar.
 *
 * <p>Each class loader loads a copy of its own, as the JVM demands. The copy is deleted as soon as
 * it is loaded, so a task that is killed leaves nothing behind.
 */
public final class NativeLibrary {
  private static final String DIRECTORY_PROPERTY = "pigiron.library.dir";
  private static final String FILE_NAME = System.mapLibraryName("pigiron");

  private static volatile boolean loaded;
  private static @Nullable String failure;

  private NativeLibrary() {}

  /** Loads the library unless it is loaded. After a failure, every call reports that failure. */
  public static void load() throws IOException {
    if (!loaded) {
      loadOnce();
    }
  }

  private static synchronized void loadOnce() throws IOException {
    if (failure != null) {
      throw new IOException(failure);
    }
    if (!loaded) {
      try {
        loadFromAnyDirectory();
        loaded = true;
      } catch (IOException e) {
        failure = e.getMessage();
        throw e;
      }
    }
  }

  private static void loadFromAnyDirectory() throws IOException {
    String resource = "/pigiron/native/" + platform() + "/" + FILE_NAME;
    if (NativeLibrary.class.getResource(resource) == null) {
      throw new IOException(
          "The Pigiron jar has no native library for "
              + platform()
              + ". Build the jar on such a machine with `make jar`.");
    }
    StringBuilder reasons = new StringBuilder();
    for (String directory : directories()) {
      try {
        loadCopy(resource, new File(directory).getAbsoluteFile().toPath());
        return;
      } catch (IOException | UnsatisfiedLinkError | SecurityException e) {
        reasons.append("\n  from ").append(directory).append(": ").append(e);
      }
    }
    throw new IOException(
        "Pigiron's native library did not load. It needs a directory that is writable and not"
            + " mounted noexec; the JVM option -D"
            + DIRECTORY_PROPERTY
            + "=DIR names one."
            + reasons);
  }

  /** In a YARN container the temporary and working directories are the task's own. */
  private static Set<String> directories() {
    Set<String> directories = new LinkedHashSet<>();
    directories.add(System.getProperty(DIRECTORY_PROPERTY, ""));
    directories.add(System.getProperty("java.io.tmpdir", ""));
    directories.add(System.getProperty("user.dir", ""));
    directories.addAll(Arrays.asList(System.getenv().getOrDefault("LOCAL_DIRS", "").split(",")));
    directories.addAll(
        Arrays.asList("/tmp", "/var/tmp", "/dev/shm", System.getProperty("user.home", "")));
    directories.remove("");
    return directories;
  }

  private static void loadCopy(String resource, Path directory) throws IOException {
    // Files.createTempFile would spend tens of milliseconds on starting SecureRandom. A guessed
    // name does no harm, as the creation fails if the name is taken.
    String prefix = Long.toHexString(ThreadLocalRandom.current().nextLong());
    Path copy =
        Files.createFile(
            directory.resolve(prefix + "-" + FILE_NAME),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    try {
      write(resource, copy);
      System.load(copy.toString());
    } finally {
      Files.deleteIfExists(copy);
    }
  }

  private static void write(String resource, Path copy) throws IOException {
    // Not a channel, which an interrupt would close: one task's end would then fail all the others.
    try (InputStream in = NativeLibrary.class.getResourceAsStream(resource);
        OutputStream out = new FileOutputStream(copy.toFile())) {
      byte[] buffer = new byte[256 * 1024];
      for (int length; (length = in.read(buffer)) > 0; ) {
        out.write(buffer, 0, length);
      }
    }
  }

  /** The system and CPU as {@code uname} names them, such as {@code linux-x86_64}. */
  private static String platform() {
    String system = System.getProperty("os.name", "").toLowerCase(Locale.ROOT);
    String cpu = System.getProperty("os.arch", "");
    return (system.startsWith("mac") ? "darwin" : system) + "-" + cpu.replace("amd64", "x86_64");
  }
}
