package pigiron.runtime;

import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.logging.LogFactory;
import org.apache.pig.JVMReuseManager;
import org.apache.pig.StaticDataCleanup;

/**
 * Sees to it that no stage, with its memory and spill files, outlives its task in a JVM that goes
 * on.
 */
public final class OpenStages {
  private static final Map<Closeable, Thread> OWNERS = new ConcurrentHashMap<>();
  private static final Set<Thread> WATCHED = ConcurrentHashMap.newKeySet();

  static {
    JVMReuseManager.getInstance().registerForStaticDataCleanup(OpenStages.class);
  }

  private OpenStages() {}

  /** Takes note of a stage of this thread's task. */
  public static void add(Closeable stage) {
    Thread owner = Thread.currentThread();
    OWNERS.put(stage, owner);
    if (WATCHED.add(owner)) {
      Thread watcher = new Thread(() -> closeAfter(owner), "pigiron-watch-" + owner.getName());
      watcher.setDaemon(true);
      watcher.start();
    }
  }

  /** In local mode Pig says nothing when a task fails or is killed, but its thread ends. */
  private static void closeAfter(Thread owner) {
    try {
      owner.join();
      closeThoseOf(owner);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      WATCHED.remove(owner);
    }
  }

  /** Each stage calls this as it closes. Returns false if it was closed already. */
  public static boolean remove(Closeable stage) {
    return OWNERS.remove(stage) != null;
  }

  /** Pig calls this after each task on Tez, failed or not. */
  @StaticDataCleanup
  public static void closeThisThreads() {
    closeThoseOf(Thread.currentThread());
  }

  private static void closeThoseOf(Thread thread) {
    OWNERS.forEach((stage, owner) -> {
      if (owner.equals(thread)) {
        try {
          stage.close();
        } catch (IOException e) {
          LogFactory.getLog("pigiron").warn("pigiron: a stage did not close cleanly", e);
        }
      }
    });
  }
}
