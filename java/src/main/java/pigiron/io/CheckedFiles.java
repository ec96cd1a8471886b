package pigiron.io;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The file operations of {@code -overwrite}. They throw where Hadoop's only return false. */
public final class CheckedFiles {
  private final FileSystem fileSystem;

  public CheckedFiles(FileSystem fileSystem) {
    this.fileSystem = fileSystem;
  }

  /** Unlike Path's own constructor, this does not take a colon in the name for a scheme's. */
  static Path child(Path directory, String name) {
    URI uri = directory.toUri();
    return new Path(uri.getScheme(), uri.getAuthority(), uri.getPath() + "/" + name);
  }

  /** Hadoop lists a local link to a directory as that directory, whose files are not ours. */
  public static boolean isLink(Path path) {
    return "file".equals(path.toUri().getScheme())
        && Files.isSymbolicLink(Paths.get(path.toUri().getPath()));
  }

  Path qualify(Path path) {
    return fileSystem.makeQualified(path);
  }

  @Nullable FileStatus status(Path path) throws IOException {
    try {
      return fileSystem.getFileStatus(path);
    } catch (FileNotFoundException e) {
      return null;
    }
  }

  /** A relative link points nowhere while it is in the backup, but exists all the same. */
  public boolean exists(Path path) throws IOException {
    return status(path) != null || isLink(path);
  }

  boolean isFile(Path path) throws IOException {
    FileStatus status = status(path);
    return status != null && status.isFile();
  }

  boolean isDirectory(Path path) throws IOException {
    FileStatus status = status(path);
    return status != null && status.isDirectory();
  }

  public FileStatus[] list(Path directory) throws IOException {
    return fileSystem.listStatus(directory);
  }

  DataInputStream open(Path file) throws IOException {
    return fileSystem.open(file);
  }

  DataOutputStream create(Path file) throws IOException {
    return fileSystem.create(file, true);
  }

  void write(Path file, byte[] content) throws IOException {
    try (OutputStream out = create(file)) {
      out.write(content);
    }
  }

  void move(Path from, Path to) throws IOException {
    if (!fileSystem.rename(from, to)) {
      throw failure("rename " + from + " to " + to);
    }
  }

  /** Also makes the directories that lead to {@code to}. */
  void moveIfPresent(Path from, Path to) throws IOException {
    if (exists(from)) {
      fileSystem.mkdirs(to.getParent());
      move(from, to);
    }
  }

  /** Deletes a file or a whole directory, if it exists. */
  public void delete(Path path) throws IOException {
    if (!fileSystem.delete(path, true) && exists(path)) {
      throw failure("delete " + path);
    }
  }

  public void deleteIfEmpty(Path directory) throws IOException {
    if (isDirectory(directory) && !isLink(directory) && list(directory).length == 0) {
      fileSystem.delete(directory, false);
    }
  }

  private static IOException failure(String action) {
    return new IOException(
        "-overwrite cannot " + action + ". Check the permissions, or store elsewhere");
  }
}
