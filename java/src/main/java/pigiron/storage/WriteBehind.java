package pigiron.storage;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** Writes blocks on another thread, so that the task makes the next ones meanwhile. */
final class WriteBehind {
  private static final int MOST_WAITING = 8;

  private final OutputStream out;
  private final Deque<FutureTask<@Nullable Void>> waiting = new ArrayDeque<>();

  /**
   * Its thread lives until {@link #stop}, because Google's connector writes into a pipe, which
   * breaks when the last thread that wrote to it has ended. If a failed task never closes its
   * output, the garbage collector shuts an executor of this kind down.
   */
  private final @Nullable ExecutorService writer;

  /** Compressing is computing, for which a task is granted one thread; so it is not overlapped. */
  WriteBehind(OutputStream out, boolean compresses) {
    this.out = out;
    writer = compresses ? null : Executors.newSingleThreadExecutor(WriteBehind::newThread);
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "pigiron-writer");
    thread.setDaemon(true);
    return thread;
  }

  void write(byte[] block) throws IOException {
    if (writer == null) {
      out.write(block);
      return;
    }
    FutureTask<@Nullable Void> write =
        new FutureTask<>(() -> {
          out.write(block);
          return null;
        });
    waiting.add(write);
    writer.execute(write);
    awaitAllBut(MOST_WAITING);
  }

  /** Must come before anything else is done with the stream. */
  void await() throws IOException {
    awaitAllBut(0);
  }

  /** Ends the thread. The stream must be closed first. */
  void stop() {
    if (writer != null) {
      writer.shutdownNow();
    }
  }

  private void awaitAllBut(int blocks) throws IOException {
    try {
      while (waiting.size() > blocks) {
        // A failed write stays first, and fails every later call too.
        waiting.element().get();
        waiting.remove();
      }
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException
          ? (IOException) e.getCause()
          : new IOException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the task was interrupted");
    }
  }
}
