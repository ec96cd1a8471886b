package pigiron.bridge;

import java.io.IOException;
import java.io.InterruptedIOException;
import org.jspecify.annotations.Nullable;
import pigiron.io.FileSource;
import pigiron.values.BagRuns;
import pigiron.values.Conventions;

/** What a stage calls back for, always on the thread that called the stage. */
public interface Host {
  /**
   * The length of each file of a LOAD; its complement if the file can be read only from its start.
   */
  default long[] files(int load) throws IOException {
    throw new IOException("this stage reads no files by itself");
  }

  /** Opens part of a file. The stage closes it. */
  default FileSource open(int load, int file, long start, long end) throws IOException {
    throw new IOException("this stage reads no files");
  }

  /** Computes a callback for some rows, or for the first few if the results are large. */
  default byte[] compute(int callback, byte[] rows) throws IOException {
    throw new IOException("this stage has no callbacks");
  }

  /** The same for Pig's cast between the types of these names. */
  default byte[] cast(String from, String to, byte[] rows) throws IOException {
    throw new IOException("this stage casts nothing");
  }

  /** A block of a replicated input that an earlier task kept; null unless it kept them all. */
  default byte @Nullable [] recall(int input, int index) {
    return null;
  }

  /**
   * Offers a replicated input's next block, or an empty one at its end. Returns whether to go on.
   */
  default boolean keep(int input, byte[] block) {
    return false;
  }

  /** Puts so many tuples of a large bag in a file, and returns the reference to them. */
  default byte[] storeRun(byte[] tuples, long rows) throws IOException {
    return BagRuns.store(tuples, rows);
  }

  default byte[] loadRun(byte[] run) throws IOException {
    throw new IOException("this stage reads no bags");
  }

  /** Says what this JVM's zone data or locale decides. */
  default String convention(String question, String argument) throws IOException {
    return Conventions.answer(question, argument);
  }

  /** Reports that long native work is going on, and ends it if the task was interrupted. */
  default void progress() throws IOException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException("the task was interrupted");
    }
  }
}
