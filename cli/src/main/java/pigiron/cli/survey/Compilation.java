package pigiron.cli.survey;

import java.io.IOException;
import java.util.Collections;
import java.util.Properties;
import org.apache.pig.backend.hadoop.executionengine.HExecutionEngine;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.MapReduceLauncher;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.tez.TezLauncher;
import org.apache.pig.backend.hadoop.executionengine.tez.plan.TezOperator;
import org.apache.pig.backend.hadoop.executionengine.tez.plan.TezPlanContainerNode;
import org.apache.pig.impl.PigContext;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.newplan.logical.relational.LogicalPlan;
import org.apache.pig.tools.pigstats.PigStats;
import pigiron.cli.script.Request;
import pigiron.cli.script.Session;
import pigiron.translate.Report;
import pigiron.translate.Script;

/** Compiles each plan of a script down to jobs, with and without Pigiron, and launches none. */
final class Compilation extends Session {
  private static final String ENABLED = "pigiron.enabled";

  private final Findings findings;

  Compilation(Request request, Findings findings) throws IOException {
    super(request, true);
    this.findings = findings;
    // As under EXPLAIN, Pig then does not ask the storers whether they could write.
    pigContext.inExplain = true;
    fix("pigiron.strict", "false");
    Report.LISTENER.set(findings.operators::add);
  }

  @Override
  protected void skipped(String command, boolean mayWrite) {
    findings.skipped.add(command);
  }

  /** A number fits in a path, in an expression and after PARALLEL. No two paths may be equal. */
  @Override
  protected String standIn(String parameter, String problem) {
    return findings.standIns.computeIfAbsent(
        parameter, unused -> String.valueOf(findings.standIns.size() + 2));
  }

  @Override
  protected PigStats launchPlan(LogicalPlan plan, String name) throws FrontendException {
    findings.orderDependent.addAll(OrderDependence.in(plan));
    int known = findings.operators.size();
    findings.jobs += countJobs(plan);
    if (findings.operators.size() == known) {
      Script script = new Script(plan, pigContext);
      String reason =
          script.isEnabled ? "nothing in the script brings Pigiron in" : ENABLED + " is false";
      Report.publish(script, op -> reason, Collections.emptyMap());
    }
    Properties settings = pigContext.getProperties();
    Object enabled = settings.setProperty(ENABLED, "false");
    findings.stockJobs += countJobs(plan);
    settings.put(ENABLED, enabled == null ? "true" : enabled);
    return PigStats.get();
  }

  private int countJobs(LogicalPlan plan) throws FrontendException {
    PhysicalPlan physical =
        ((HExecutionEngine) pigContext.getExecutionEngine())
            .compile(plan, pigContext.getProperties());
    try {
      return pigContext.getExecType().name().startsWith("TEZ")
          ? Tez.countVertices(physical, pigContext)
          : new MapReduceLauncher().compile(physical, pigContext).size();
    } catch (IOException e) {
      throw new FrontendException(e.getMessage(), e);
    }
  }

  /** Is a class of its own so that an installation without Tez never loads it. */
  private static final class Tez {
    static int countVertices(PhysicalPlan plan, PigContext pig) throws IOException {
      int vertices = 0;
      for (TezPlanContainerNode dag : new TezLauncher().compile(plan, pig)) {
        for (TezOperator vertex : dag.getTezOperPlan()) {
          vertices += vertex.isVertexGroup() ? 0 : 1;
        }
      }
      return vertices;
    }
  }
}
