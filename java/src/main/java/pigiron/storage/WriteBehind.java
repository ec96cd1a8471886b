package pigiron.storage;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Writes blocks on another thread, so that the task makes the next ones meanwhile. */
final class WriteBehind {
  private static final int MOST_WAITING = 8;

  private final OutputStream out;
  private final int mostWaiting;
  private final Deque<FutureTask<@Nullable Void>> waiting = new ArrayDeque<>();

  /** Its thread ends when it is idle, so a task that fails leaves none behind. */
  private final Executor writer;

  /** Compressing is computing, for which a task is granted one thread; so it is not overlapped. */
  WriteBehind(OutputStream out, boolean compresses) {
    this.out = out;
    mostWaiting = compresses ? 0 : MOST_WAITING;
    writer =
        compresses
            ? Runnable::run
            : new ThreadPoolExecutor(0, 1, 100, TimeUnit.MILLISECONDS, new LinkedBlockingQueue<>());
  }

  void write(byte[] block) throws IOException {
    FutureTask<@Nullable Void> write =
        new FutureTask<>(
            () -> {
              out.write(block);
              return null;
            });
    waiting.add(write);
    writer.execute(write);
    awaitAllBut(mostWaiting);
  }

  /** Must come before anything else is done with the stream. */
  void await() throws IOException {
    awaitAllBut(0);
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
