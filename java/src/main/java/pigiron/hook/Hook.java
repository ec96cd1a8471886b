package pigiron.hook;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.pig.backend.executionengine.ExecException;
import org.apache.pig.backend.executionengine.ExecutionEngine;
import org.apache.pig.backend.hadoop.datastorage.ConfigurationUtil;
import org.apache.pig.backend.hadoop.executionengine.HExecutionEngine;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.MRExecutionEngine;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.tez.TezExecutionEngine;
import org.apache.pig.impl.PigContext;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.impl.util.UDFContext;
import org.apache.pig.newplan.logical.relational.LogicalPlan;
import org.apache.pig.tools.pigstats.PigStats;
import org.apache.pig.tools.pigstats.ScriptState;
import pigiron.internals.Internals;
import pigiron.quirks.UnionStorers;
import pigiron.runtime.BadRecords;
import pigiron.settings.Settings;
import pigiron.translate.Report;
import pigiron.translate.Storages;

/**
 * Gets the planner into Pig, which has no plug-in point for one: while a script is parsed, a
 * loader's or storer's constructor replaces the execution engine by one that compiles through
 * {@link Planner}.
 */
public final class Hook {
  /** Tells other threads and the tasks that the parser has found us. It is no setting for users. */
  private static final String PARSED = "pig.pigiron.parsed";

  private static final Pattern TOO_OLD = Pattern.compile("0\\.(\\d|1[0-6])\\..*");

  /** The threads that submit a script's jobs inherit this, and so do not repeat it. */
  private static final ThreadLocal<String> SAID = new InheritableThreadLocal<>();

  private Hook() {}

  /** Does nothing if the planner is already in. Under pigiron.strict, fails if it cannot get in. */
  public static void install() {
    UDFContext udfContext = UDFContext.getUDFContext();
    if (!udfContext.isFrontend()) {
      // On Tez, the tasks are the first to find us after a late REGISTER.
      if (!udfContext.getJobConf().getBoolean(PARSED, false)) {
        enforceSettings(Storages.REGISTERED_LATE, udfContext.getJobConf());
      }
      return;
    }
    Properties properties = udfContext.getClientSystemProps();
    if (properties != null && !properties.containsKey(PARSED)) {
      if (isParsing()) {
        properties.setProperty(PARSED, "true");
      } else if (Thread.currentThread().getName().equals("JobControl")) {
        // Pig caches classes by thread, so the one that submits jobs finds ours even if late.
        stayOut(Storages.REGISTERED_LATE);
      }
    }
    ScriptState script = ScriptState.get();
    if (script == null || script.getPigContext() == null) {
      return;
    }
    if (TOO_OLD.matcher(script.getPigVersion()).matches()) {
      stayOut("this is Pig " + script.getPigVersion() + ", and the planner needs 0.17 or later");
      return;
    }
    List<PigContext> contexts = Contexts.current(script);
    if (contexts.isEmpty() && isParsing()) {
      stayOut(
          "this PigServer was made before Pigiron was first used in this JVM, and is not its"
              + " thread's first. Run one script before making it, or before bind(...).run()");
    }
    contexts.forEach(Hook::installIn);
  }

  private static void installIn(PigContext context) {
    ExecutionEngine engine = context.getExecutionEngine();
    String name = engine.getClass().getName();
    if (name.startsWith(Hook.class.getName())) {
      return;
    }
    try {
      RegisteredJar.keepToOneCopy(context);
      if (name.endsWith(".mapReduceLayer.MRExecutionEngine")) {
        Internals.replaceEngine(context, new MapReduceEngine(context));
      } else if (name.endsWith(".tez.TezExecutionEngine")) {
        Internals.replaceEngine(context, TezEngine.create(context));
      }
    } catch (IOException | RuntimeException | LinkageError e) {
      stayOut("the planner could not be installed: " + e);
      return;
    }
    if (engine.equals(context.getExecutionEngine())) {
      stayOut("the planner works on mapreduce and tez, and this engine is " + name);
    }
  }

  /** Job submission also makes storages, with a copy of the properties. */
  private static boolean isParsing() {
    return Arrays.stream(new Throwable().getStackTrace())
        .anyMatch(frame -> frame.getClassName().endsWith(".LogicalPlanBuilder"));
  }

  /** Says why the planner is not in, and enforces the settings in its place. */
  private static void stayOut(String reason) {
    if (!reason.equals(SAID.get())) {
      SAID.set(reason);
      Report.LOG.warn("pigiron: nothing runs natively: " + reason);
    }
    Properties properties = UDFContext.getUDFContext().getClientSystemProps();
    if (properties != null) {
      enforceSettings(reason, ConfigurationUtil.toConfiguration(properties, false));
    }
  }

  private static void enforceSettings(String reason, Configuration conf) {
    try {
      Settings.check(conf);
      if (Settings.isStrict(conf)) {
        throw new IllegalArgumentException(
            "pigiron.strict is set, but nothing runs natively: " + reason);
      }
    } catch (IllegalArgumentException e) {
      // Of a constructor's failure, Pig itself prints only that it "could not instantiate".
      Report.LOG.error("pigiron: " + e.getMessage());
      throw e;
    }
  }

  private static final class MapReduceEngine extends MRExecutionEngine {
    MapReduceEngine(PigContext context) {
      super(context);
    }

    @Override
    public PigStats launchPig(LogicalPlan plan, String name, PigContext pig)
        throws FrontendException, ExecException {
      return BadRecords.reportAfter(pig, () -> super.launchPig(plan, name, pig));
    }

    @Override
    public PhysicalPlan compile(LogicalPlan plan, Properties properties) throws FrontendException {
      PhysicalPlan rewritten = Planner.compile(plan, pigContext);
      return Planner.withQuirksMended(
          rewritten == null ? super.compile(plan, properties) : rewritten);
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
    public PigStats launchPig(LogicalPlan plan, String name, PigContext pig)
        throws FrontendException, ExecException {
      return BadRecords.reportAfter(pig, () -> super.launchPig(plan, name, pig));
    }

    @Override
    public PhysicalPlan compile(LogicalPlan plan, Properties properties) throws FrontendException {
      RegisteredJar.stopEarlierTezSessions(pigContext);
      UnionStorers.treatOursAsStocks(pigContext.getProperties());
      PhysicalPlan rewritten = Planner.compile(plan, pigContext);
      return Planner.withQuirksMended(
          rewritten == null ? super.compile(plan, properties) : rewritten);
    }
  }
}
