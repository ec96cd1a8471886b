package pigiron.io;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Opens Hadoop's streams with as few requests to an object store as its connector allows. */
final class Streams {
  private Streams() {}

  /**
   * Whether one seek back, or far ahead, makes a stream fetch small ranges for the rest of its
   * life. S3A then sends a request for each 64 KB. A subclass of a connector does the same.
   */
  static boolean slowDownAfterSeek(FileSystem fileSystem) {
    for (Class<?> type = fileSystem.getClass(); type != null; type = type.getSuperclass()) {
      if (isConnector(type)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isConnector(Class<?> type) {
    return type.getName().equals("org.apache.hadoop.fs.s3a.S3AFileSystem")
        || type.getName().equals("com.google.cloud.hadoop.fs.gcs.GoogleHadoopFileSystem");
  }

  /** Hands a connector the file's status, which it would otherwise ask the store for again. */
  static FSDataInputStream open(FileSystem fileSystem, Path path, FileStatus status)
      throws IOException {
    // Another file system, even a subclass, may do work in open() that openFile() goes round.
    if (!isConnector(fileSystem.getClass())) {
      return fileSystem.open(path);
    }
    try {
      Class<?> builderType = Class.forName("org.apache.hadoop.fs.FutureDataInputStreamBuilder");
      Object builder = FileSystem.class.getMethod("openFile", Path.class).invoke(fileSystem, path);
      builderType.getMethod("withFileStatus", FileStatus.class).invoke(builder, status);
      return (FSDataInputStream) ((Future<?>) builderType.getMethod("build").invoke(builder)).get();
    } catch (InvocationTargetException | ExecutionException e) {
      throw e.getCause() instanceof IOException
          ? (IOException) e.getCause()
          : new IOException(e.getCause());
    } catch (ReflectiveOperationException e) {
      // These methods came with Hadoop 3.3.
      return fileSystem.open(path);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the task was interrupted");
    }
  }
}
