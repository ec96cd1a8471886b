package pigiron.hook;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import org.apache.pig.impl.PigContext;
import org.apache.pig.impl.util.UDFContext;
import org.apache.pig.tools.pigstats.PigStats;
import org.apache.pig.tools.pigstats.ScriptState;
import org.jspecify.annotations.Nullable;
import pigiron.internals.Internals;

/**
 * Finds the context of the script that this thread is parsing. Pig gives a loader only that
 * context's properties, so we look for the contexts that have them.
 */
final class Contexts {
  private Contexts() {}

  /** Several contexts may share their properties. The list is empty if none can be found. */
  @SuppressWarnings("ReferenceEquality")
  static List<PigContext> current(ScriptState script) {
    // The script state has the context of the thread's first PigServer.
    Set<@Nullable PigContext> known = new LinkedHashSet<>();
    known.add(script.getPigContext());
    Properties properties = UDFContext.getUDFContext().getClientSystemProps();
    if (properties != null) {
      // The statistics have the latest one's: on Tez at once, on MapReduce after its first job.
      known.add(PigStats.get() == null ? null : PigStats.get().getPigContext());
      laterServers().forEach(known::add);
    }
    List<PigContext> current = new ArrayList<>();
    for (PigContext context : known) {
      if (context != null && (properties == null || properties == context.getProperties())) {
        current.add(context);
      }
    }
    return current;
  }

  /** The contexts of the PigServers that this thread has made since the JVM first came here. */
  @SuppressWarnings({"unchecked", "LockOnNonEnclosingClassLiteral"})
  private static Iterable<PigContext> laterServers() {
    // All copies of our classes have to take the same lock, so it is one of Pig's.
    synchronized (ScriptState.class) {
      InheritableThreadLocal<ScriptState> states = Internals.scriptStates();
      // An earlier script's copy of our classes may have put its own watcher there.
      if (!states.getClass().getName().equals(ServerWatcher.class.getName())) {
        states = new ServerWatcher(states);
        Internals.replaceScriptStates(states);
      }
      return (Iterable<PigContext>) states;
    }
  }
}
