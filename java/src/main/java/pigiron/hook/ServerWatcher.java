package pigiron.hook;

import java.util.Collections;
import java.util.Iterator;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.pig.PigServer;
import org.apache.pig.impl.PigContext;
import org.apache.pig.tools.pigstats.ScriptState;
import org.jspecify.annotations.Nullable;

/**
 * Stands in front of Pig's thread-local script state, to learn the context of each new PigServer.
 *
 * <p>A PigServer's constructor starts a script state, which holds its context, only if the thread
 * has none. So the constructor is told that there is none, and the state that it then starts is
 * read and dropped. All other callers see the state that they would see without us.
 */
final class ServerWatcher extends InheritableThreadLocal<ScriptState>
    implements Iterable<PigContext> {
  private static final ThreadLocal<Boolean> IS_HIDDEN = ThreadLocal.withInitial(() -> false);
  private static final ThreadLocal<Set<PigContext>> CONTEXTS =
      ThreadLocal.withInitial(() -> Collections.newSetFromMap(new WeakHashMap<>()));

  private final ThreadLocal<ScriptState> states;

  /** The constructor's first call. A vendor's Pig might make later ones, and rely on a state. */
  private volatile @Nullable StackTraceElement nullCheck;

  ServerWatcher(ThreadLocal<ScriptState> states) {
    this.states = states;
  }

  @Override
  public @Nullable ScriptState get() {
    ScriptState state = states.get();
    boolean hides = isNullCheck() && state != null;
    if (hides) {
      IS_HIDDEN.set(true);
    }
    return hides ? null : state;
  }

  @Override
  public void set(@Nullable ScriptState state) {
    if (state != null && state.getPigContext() != null) {
      CONTEXTS.get().add(state.getPigContext());
    }
    if (!IS_HIDDEN.get()) {
      states.set(state);
    }
    IS_HIDDEN.remove();
  }

  /** The contexts that this thread has started a script state for, and that are still in use. */
  @Override
  public Iterator<PigContext> iterator() {
    return CONTEXTS.get().iterator();
  }

  private boolean isNullCheck() {
    for (StackTraceElement caller : new Throwable().getStackTrace()) {
      String type = caller.getClassName();
      if (type.equals(PigServer.class.getName()) && caller.getMethodName().equals("<init>")) {
        if (nullCheck == null) {
          nullCheck = caller;
        }
        return caller.equals(nullCheck);
      } else if (!type.equals(ServerWatcher.class.getName())
          && !(type.equals(ScriptState.class.getName()) && caller.getMethodName().equals("get"))) {
        break;
      }
    }
    return false;
  }
}
