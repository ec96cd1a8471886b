package pigiron.cli.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.pig.impl.PigContext;

/** What {@code bin/pigiron} asks for, and the way back to it. */
public final class Request {
  /** The user's installation, with Pig's own options applied. Scripts run in copies of it. */
  public final PigContext pig;

  /** A local directory that belongs to this one call of the command. */
  public final Path directory;

  private final String[] entries;

  public Request(Path file, PigContext pig) throws IOException {
    this.pig = pig;
    directory = file.toAbsolutePath().resolveSibling("");
    entries = new String(Files.readAllBytes(file), UTF_8).split("\0", -1);
  }

  public List<String> all(String name) {
    return Arrays.stream(entries)
        .filter(entry -> entry.startsWith(name + "="))
        .map(entry -> entry.substring(name.length() + 1))
        .collect(toList());
  }

  public String one(String name) {
    return all(name).get(0);
  }

  public boolean has(String name) {
    return !all(name).isEmpty();
  }

  public void showProgress(String line) {
    System.err.println("progress: " + line);
  }

  /** Gives the command its standard output and its exit status. */
  public void answer(int status, List<String> lines) throws IOException {
    Files.write(directory.resolve("report"), (String.join("\n", lines) + "\n").getBytes(UTF_8));
    Files.write(directory.resolve("status"), String.valueOf(status).getBytes(UTF_8));
  }
}
