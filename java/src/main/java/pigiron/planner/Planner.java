package pigiron.planner;

import java.io.IOException;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.impl.PigContext;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.newplan.logical.relational.LogicalPlan;
import org.jspecify.annotations.Nullable;
import pigiron.bridge.Stage;

/** Compiles a logical plan with native stages in it. The logical plan is never changed. */
final class Planner {
  private Planner() {}

  /** Returns null if Pig is to compile the plan itself. */
  static @Nullable PhysicalPlan compile(@Nullable LogicalPlan plan, PigContext pig)
      throws FrontendException {
    if (plan == null || pig.inIllustrator) {
      return null;
    }
    GraceParallelism.resume(pig);
    Script script;
    try {
      script = new Script(plan, pig);
    } catch (IllegalArgumentException badSetting) {
      throw new FrontendException("pigiron: " + badSetting.getMessage(), 1000, badSetting);
    }
    if (!script.isEnabled) {
      return null;
    }
    Report report = new Report(script);
    PhysicalPlan compiled = null;
    try {
      Stage.checkAvailable();
      script.checkRewritable();
      compiled = new Translator(script, report).translate();
    } catch (Unsupported e) {
      report.leaveAllToPig(e.reason());
    } catch (IOException | RuntimeException e) {
      // If the script itself is at fault, Pig's own translation says so next.
      Report.LOG.debug("pigiron: planning failed", e);
      report.leaveAllToPig(
          e instanceof IOException ? String.valueOf(e.getMessage()) : "planning failed: " + e);
    }
    report.publish();
    return compiled;
  }
}
