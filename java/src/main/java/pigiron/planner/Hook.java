package pigiron.planner;

import java.util.Arrays;
import java.util.Properties;
import org.apache.pig.backend.executionengine.ExecutionEngine;
import org.apache.pig.backend.hadoop.executionengine.HExecutionEngine;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.MRExecutionEngine;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.tez.TezExecutionEngine;
import org.apache.pig.impl.PigContext;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.impl.util.UDFContext;
import org.apache.pig.newplan.logical.relational.LogicalPlan;
import org.apache.pig.tools.pigstats.ScriptState;
import pigiron.runtime.Internals;

/**
 * Gets the planner into Pig, which has no plug-in point for one: while a script is parsed, a
 * storage's constructor replaces the execution engine by one that compiles through {@link Planner}.
 */
public final class Hook {
  static final String REGISTERED_LATE =
      "PigStorage was used before the jar was registered. Put REGISTER first";

  private static final ThreadLocal<String> SAID = new ThreadLocal<>();
  private static volatile boolean hasBeenParsed;

  private Hook() {}

  /** Does nothing in a task, or if the planner is already in. */
  public static void install() {
    // Pig caches classes by thread, so the one that submits jobs finds ours even if late.
    if (!hasBeenParsed && isParsing()) {
      hasBeenParsed = true;
    } else if (!hasBeenParsed && Thread.currentThread().getName().equals("JobControl")) {
      sayOnce(REGISTERED_LATE);
    }
    ScriptState script = ScriptState.get();
    PigContext context = script == null ? null : script.getPigContext();
    if (context == null || !UDFContext.getUDFContext().isFrontend()) {
      return;
    }
    if (!isCurrent(context)) {
      if (isParsing()) {
        sayOnce("this is a thread's second PigServer. Use a new thread, or call ScriptState.start");
      }
      return;
    }
    ExecutionEngine engine = context.getExecutionEngine();
    String name = engine.getClass().getName();
    try {
      if (name.endsWith(".mapReduceLayer.MRExecutionEngine")) {
        Internals.replaceEngine(context, new MapReduceEngine(context));
      } else if (name.endsWith(".tez.TezExecutionEngine")) {
        Internals.replaceEngine(context, TezEngine.create(context));
      } else if (!name.startsWith(Hook.class.getName())) {
        sayOnce("the planner works on mapreduce and tez, and this engine is " + name);
      }
    } catch (RuntimeException | LinkageError e) {
      sayOnce("the planner could not be installed: " + e);
    }
  }

  /**
   * A thread's script state keeps its first context; the UDF context has the current one's
   * properties.
   */
  @SuppressWarnings("ReferenceEquality")
  private static boolean isCurrent(PigContext context) {
    Properties current = UDFContext.getUDFContext().getClientSystemProps();
    return current == null || current == context.getProperties();
  }

  /** Job submission also makes storages, with a copy of the properties. */
  private static boolean isParsing() {
    return Arrays.stream(new Throwable().getStackTrace())
        .anyMatch(frame -> frame.getClassName().endsWith(".LogicalPlanBuilder"));
  }

  private static void sayOnce(String reason) {
    if (!reason.equals(SAID.get())) {
      SAID.set(reason);
      Report.LOG.warn("pigiron: nothing runs natively: " + reason);
    }
  }

  private static final class MapReduceEngine extends MRExecutionEngine {
    MapReduceEngine(PigContext context) {
      super(context);
    }

    @Override
    public PhysicalPlan compile(LogicalPlan plan, Properties properties) throws FrontendException {
      PhysicalPlan rewritten = Planner.compile(plan, pigContext);
      return Storages.withPrintableLoaders(
          Limits.guarded(rewritten == null ? super.compile(plan, properties) : rewritten));
    }
  }

  private static final class TezEngine extends TezExecutionEngine {
    private TezEngine(PigContext context) {
      super(context);
    }

    /** Keeps the JVM from loading this class, and so Tez, to verify its caller. */
    static HExecutionEngine create(PigContext context) {
      return new TezEngine(context);
    }

    @Override
    public PhysicalPlan compile(LogicalPlan plan, Properties properties) throws FrontendException {
      PhysicalPlan rewritten = Planner.compile(plan, pigContext);
      return Storages.withPrintableLoaders(
          Limits.guarded(rewritten == null ? super.compile(plan, properties) : rewritten));
    }
  }
}
