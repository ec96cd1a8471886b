package pigiron.runtime;

import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.commons.logging.LogFactory;
import org.apache.pig.JVMReuseManager;
import org.apache.pig.StaticDataCleanup;

/**
 * Sees to it that no stage, with its memory and spill files, outlives its task in a JVM that goes
 * on.
 */
public final class OpenStages {
  private static final Map<Closeable, Thread> OWNERS = new ConcurrentHashMap<>();

  static {
    JVMReuseManager.getInstance().registerForStaticDataCleanup(OpenStages.class);
  }

  private OpenStages() {}

  static void add(Closeable stage) {
    close(owner -> !owner.isAlive());
    OWNERS.put(stage, Thread.currentThread());
  }

  static void remove(Closeable stage) {
    OWNERS.remove(stage);
  }

  /** Pig calls this after each task on Tez, failed or not. */
  @StaticDataCleanup
  public static void closeThisThreads() {
    close(owner -> owner.equals(Thread.currentThread()) || !owner.isAlive());
  }

  private static void close(Predicate<Thread> isOver) {
    OWNERS.forEach(
        (stage, owner) -> {
          if (isOver.test(owner) && OWNERS.remove(stage) != null) {
            try {
              stage.close();
            } catch (IOException e) {
              LogFactory.getLog("pigiron").warn("pigiron: a stage did not close cleanly", e);
            }
          }
        });
  }
}
