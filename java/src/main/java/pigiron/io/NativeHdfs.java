package pigiron.io;

import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import pigiron.settings.Settings;

/**
 * Decides whether Rust may read a file from HDFS by itself: only where that is known to give the
 * bytes of Hadoop's stream. It names no class of HDFS, which need not be on the class path.
 */
final class NativeHdfs {
  private static final int DEFAULT_PORT = 8020;

  private NativeHdfs() {}

  /** A subclass may map paths or change bytes, and does not count. */
  static boolean isHdfs(FileSystem fileSystem) {
    return fileSystem.getClass().getName().equals("org.apache.hadoop.hdfs.DistributedFileSystem");
  }

  static boolean mayRead(Configuration conf, FileSystem fileSystem, FileStatus file)
      throws IOException {
    return isHdfs(fileSystem)
        && Settings.flag(conf, "pigiron.hdfs.native", true)
        && !UserGroupInformation.isSecurityEnabled()
        && UserGroupInformation.getCurrentUser().getRealUser() == null
        && !conf.getBoolean("dfs.client.read.shortcircuit", false)
        && !file.isEncrypted()
        && isClosed(fileSystem, file.getPath());
  }

  /** The file system's URL, the user, the path, and then the name and value of each setting. */
  static String[] access(Configuration conf, FileSystem fileSystem, Path path) throws IOException {
    List<String> access =
        new ArrayList<>(
            Arrays.asList(
                url(conf, fileSystem.getUri()),
                UserGroupInformation.getCurrentUser().getUserName(),
                path.toUri().getPath()));
    conf.getValByRegex("^(dfs|ipc\\.client)\\.")
        .forEach((name, value) -> access.addAll(Arrays.asList(name, value)));
    return access.toArray(new String[0]);
  }

  /** hdfs-native takes every name without a port for a name service. */
  private static String url(Configuration conf, URI uri) {
    boolean isComplete =
        uri.getPort() >= 0 || conf.get("dfs.ha.namenodes." + uri.getAuthority()) != null;
    return "hdfs://" + uri.getAuthority() + (isComplete ? "" : ":" + DEFAULT_PORT);
  }

  private static boolean isClosed(FileSystem fileSystem, Path path) {
    try {
      return (Boolean)
          fileSystem.getClass().getMethod("isFileClosed", Path.class).invoke(fileSystem, path);
    } catch (ReflectiveOperationException e) {
      // Hadoop's stream will report whatever is wrong with the file.
      return false;
    }
  }

  /** Adds to what a task reports as HDFS_BYTES_READ. */
  @SuppressWarnings("deprecation") // Its successor cannot be added to.
  static void countAsRead(FileSystem fileSystem, int bytes) {
    FileSystem.getStatistics(fileSystem.getUri().getScheme(), fileSystem.getClass())
        .incrementBytesRead(bytes);
  }
}
