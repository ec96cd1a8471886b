package pigiron.it.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/** The file system {@code faulty:}, in memory, which goes wrong at a chosen call. */
public final class FaultyFiles extends FileSystem {
  /** How the chosen call goes wrong. */
  enum Fault {
    /** It throws. */
    THROWS,
    /** A rename or a delete returns false, and any other change throws. */
    REFUSES,
    /** It and all later calls throw, which leaves the files as a killed process would. */
    KILLS
  }

  /** The content of each file by its path; null for a directory. Also the lock. */
  private static final TreeMap<String, byte @Nullable []> ENTRIES = new TreeMap<>();

  private static boolean isObjectStore;
  private static @Nullable Fault fault;
  private static boolean isCounting;
  private static int callsLeft;
  private static String trigger = "";

  /**
   * Starts afresh with these files. An object store renames by copying and deleting, and takes a
   * directory one file at a time.
   */
  static void reset(boolean objectStore, SortedMap<String, String> files) {
    synchronized (ENTRIES) {
      ENTRIES.clear();
      isObjectStore = objectStore;
      fault = null;
      files.forEach((path, text) -> put(path, text.getBytes(UTF_8)));
    }
  }

  /** Lets so many calls pass. Only {@link Fault#THROWS} counts those that change nothing. */
  static void failAfter(int calls, Fault how) {
    synchronized (ENTRIES) {
      fault = how;
      callsLeft = calls;
      isCounting = true;
    }
  }

  /**
   * The same, but counts from the call that first makes, moves or deletes the file {@code path}.
   */
  static void failAfter(int calls, Fault how, String path) {
    synchronized (ENTRIES) {
      failAfter(calls, how);
      isCounting = false;
      trigger = path;
    }
  }

  /** Ends the fault, and says whether it came about. */
  static boolean heal() {
    synchronized (ENTRIES) {
      fault = null;
      return callsLeft < 0;
    }
  }

  /** The text of each file by its path. */
  static SortedMap<String, String> files() {
    SortedMap<String, String> files = new TreeMap<>();
    synchronized (ENTRIES) {
      ENTRIES.forEach((path, bytes) -> {
        if (bytes != null) {
          files.put(path, new String(bytes, UTF_8));
        }
      });
    }
    return files;
  }

  private static boolean isFaulty() throws IOException {
    if (fault == null || !isCounting) {
      return false;
    }
    callsLeft--;
    if (fault == Fault.KILLS ? callsLeft < 0 : fault == Fault.THROWS && callsLeft == -1) {
      throw new IOException("The file system is at fault");
    }
    return callsLeft == -1;
  }

  private static void look() throws IOException {
    if (fault == Fault.THROWS || (fault == Fault.KILLS && callsLeft < 0)) {
      isFaulty();
    }
  }

  private static void change() throws IOException {
    if (isFaulty()) {
      throw new IOException("The file system refuses");
    }
  }

  private static void put(String path, byte @Nullable [] content) {
    ENTRIES.put(path, content);
    if (!ENTRIES.containsKey(parent(path))) {
      put(parent(path), null);
    }
  }

  private static String parent(String path) {
    return path.substring(0, Math.max(1, path.lastIndexOf('/')));
  }

  private static String key(Path path) {
    return path.toUri().getPath();
  }

  /** The entry and all under it, each directory before its children. */
  private static List<String> tree(String path) {
    List<String> tree = new ArrayList<>();
    for (String entry : ENTRIES.keySet()) {
      if (entry.equals(path) || entry.startsWith(path.equals("/") ? path : path + "/")) {
        tree.add(entry);
      }
    }
    return tree;
  }

  private static void checkNoFileAbove(String path) throws IOException {
    for (String above = parent(path); !above.equals("/"); above = parent(above)) {
      if (ENTRIES.get(above) != null) {
        throw new IOException(above + " is not a directory");
      }
    }
  }

  @Override
  public FSDataOutputStream create(
      Path path,
      FsPermission permission,
      boolean overwrite,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress)
      throws IOException {
    synchronized (ENTRIES) {
      isCounting |= key(path).equals(trigger);
      change();
      checkNoFileAbove(key(path));
      if (!isObjectStore) {
        put(key(path), new byte[0]);
      }
    }
    return new FSDataOutputStream(
        new ByteArrayOutputStream() {
          @Override
          public void close() throws IOException {
            synchronized (ENTRIES) {
              change();
              put(key(path), toByteArray());
            }
          }
        },
        null);
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    synchronized (ENTRIES) {
      isCounting |= key(from).equals(trigger);
      List<String> tree = tree(key(from));
      if (isFaulty()
          || tree.isEmpty()
          || ENTRIES.containsKey(key(to))
          || !ENTRIES.containsKey(parent(key(to)))) {
        return false;
      }
      for (String entry : tree) {
        // An object store has no directories of its own: they appear with their first file.
        if (!isObjectStore || ENTRIES.get(entry) != null) {
          put(key(to) + entry.substring(key(from).length()), ENTRIES.get(entry));
          if (isObjectStore && isFaulty()) {
            return false;
          }
        }
      }
      return remove(tree);
    }
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    synchronized (ENTRIES) {
      isCounting |= key(path).equals(trigger);
      List<String> tree = tree(key(path));
      if (tree.size() > 1 && !recursive) {
        throw new IOException(path + " is not empty");
      }
      return !isFaulty() && !tree.isEmpty() && remove(tree);
    }
  }

  /** The top directory goes with the last file. */
  private static boolean remove(List<String> tree) throws IOException {
    boolean isFirst = true;
    for (String entry : tree) {
      if (isObjectStore && ENTRIES.get(entry) != null) {
        if (!isFirst && isFaulty()) {
          return false;
        }
        isFirst = false;
        ENTRIES.remove(entry);
      }
    }
    tree.forEach(ENTRIES::remove);
    return true;
  }

  @Override
  public boolean mkdirs(Path path, FsPermission permission) throws IOException {
    synchronized (ENTRIES) {
      if (ENTRIES.containsKey(key(path))) {
        look();
        return ENTRIES.get(key(path)) == null;
      }
      change();
      checkNoFileAbove(key(path));
      put(key(path), null);
      return true;
    }
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    synchronized (ENTRIES) {
      look();
      return status(key(path));
    }
  }

  private static FileStatus status(String path) throws IOException {
    if (!ENTRIES.containsKey(path)) {
      throw new FileNotFoundException(path);
    }
    byte[] bytes = ENTRIES.get(path);
    long length = bytes == null ? 0 : bytes.length;
    return new FileStatus(length, bytes == null, 1, 1 << 20, 1, new Path("faulty", null, path));
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    synchronized (ENTRIES) {
      FileStatus status = getFileStatus(path);
      List<FileStatus> children = new ArrayList<>();
      for (String entry : tree(key(path))) {
        if (status.isFile() || (parent(entry).equals(key(path)) && !entry.equals("/"))) {
          children.add(status(entry));
        }
      }
      return children.toArray(new FileStatus[0]);
    }
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    synchronized (ENTRIES) {
      look();
      byte[] bytes = ENTRIES.get(key(path));
      if (bytes == null) {
        throw new FileNotFoundException(path.toString());
      }
      return new FSDataInputStream(new Content(bytes));
    }
  }

  @Override
  public FSDataOutputStream append(Path path, int bufferSize, Progressable progress) {
    throw new UnsupportedOperationException();
  }

  @Override
  public URI getUri() {
    return URI.create("faulty:///");
  }

  @Override
  public Path getWorkingDirectory() {
    return new Path("faulty:///");
  }

  @Override
  public void setWorkingDirectory(Path directory) {}

  @SuppressWarnings("InputStreamSlowMultibyteRead") // The files have a few bytes.
  private static final class Content extends FSInputStream {
    private final byte[] bytes;
    private int position;

    Content(byte[] bytes) {
      this.bytes = bytes;
    }

    @Override
    public int read() {
      return position < bytes.length ? bytes[position++] & 0xFF : -1;
    }

    @Override
    public void seek(long offset) {
      position = (int) offset;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public boolean seekToNewSource(long offset) {
      return false;
    }
  }
}
