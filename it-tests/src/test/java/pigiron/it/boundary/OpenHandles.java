package pigiron.it.boundary;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import pigiron.bridge.Stage;

/**
 * Finds the stages that any thread has opened from now on and that Rust still holds. Each thread
 * has its own memory pool, so no counter shows them; but handles are numbered in sequence.
 */
final class OpenHandles {
  private final Stages stages;
  private final long first;

  OpenHandles(Stages stages) throws IOException, ReflectiveOperationException {
    this.stages = stages;
    first = nextHandle();
  }

  /** This waits for any thread that is inside a stage. */
  int count() throws IOException, ReflectiveOperationException {
    Method counts = Class.forName("pigiron.bridge.Native").getDeclaredMethod("counts", long.class);
    counts.setAccessible(true);
    int open = 0;
    for (long handle = nextHandle(); handle > first; handle--) {
      try {
        counts.invoke(null, handle);
        open++;
      } catch (InvocationTargetException e) {
        if (!String.valueOf(e.getCause()).contains("the stage is closed")) {
          throw e;
        }
      }
    }
    return open;
  }

  private long nextHandle() throws IOException, ReflectiveOperationException {
    Field handle = Stage.class.getDeclaredField("handle");
    handle.setAccessible(true);
    try (Stage stage = Stage.withoutMemory(stages.selfJoin(), stages)) {
      return handle.getLong(stage);
    }
  }
}
