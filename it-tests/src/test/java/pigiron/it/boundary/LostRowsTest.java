package pigiron.it.boundary;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static pigiron.it.harness.OwnJvm.assertHas;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.UDFFinishVisitor;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.POStatus;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.data.TupleFactory;
import org.apache.pig.impl.plan.DependencyOrderWalker;
import org.apache.pig.impl.plan.OperatorKey;
import org.apache.pig.impl.util.UDFContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pigiron.plan.PlanBuilder;
import pigiron.runtime.exchange.OutputDecoder;
import pigiron.runtime.exchange.RowPacker;
import pigiron.runtime.task.StageOperator;
import pigiron.runtime.task.StageSpec;
import pigiron.values.ValueEncoding;

/** Drives our operators as a faulty engine would. Each way of losing rows must fail the task. */
class LostRowsTest {
  private final PhysicalPlan plan = new PhysicalPlan();

  private PhysicalOperator inPlan(PhysicalOperator op) {
    plan.add(op);
    op.setParentPlan(plan);
    return op;
  }

  private PhysicalOperator packerWithOneRow() throws IOException {
    PhysicalOperator packer =
        inPlan(
            new RowPacker(
                OperatorKey.genOpKey("test"),
                singletonList(ValueEncoding.LONG),
                new int[] {0},
                false));
    assertEquals(POStatus.STATUS_EOP, offer(packer, 1L));
    return packer;
  }

  private static byte offer(PhysicalOperator op, Object field) throws IOException {
    op.attachInput(TupleFactory.getInstance().newTuple(field));
    return op.getNextTuple().returnStatus;
  }

  private void endTask() throws IOException {
    new UDFFinishVisitor(plan, new DependencyOrderWalker<>(plan)).visit();
  }

  @Test
  void aTaskCannotEndUntilAllRowsAreGivenUp() throws IOException {
    PhysicalOperator packer = packerWithOneRow();
    assertHas(assertThrows(IOException.class, this::endTask).toString(), "given up its rows");
    plan.endOfAllInput = true;
    assertEquals(POStatus.STATUS_OK, packer.getNextTuple().returnStatus);
    assertThrows(IOException.class, this::endTask);
    assertEquals(POStatus.STATUS_EOP, packer.getNextTuple().returnStatus);
    endTask();
  }

  @Test
  void aRowAfterTheEndOfInputIsAnError() throws IOException {
    PhysicalOperator packer = packerWithOneRow();
    plan.endOfAllInput = true;
    assertEquals(POStatus.STATUS_OK, packer.getNextTuple().returnStatus);
    assertHas(
        assertThrows(IOException.class, () -> offer(packer, 2L)).toString(),
        "after its input had ended");
  }

  @Test
  void inputThatAStageDoesNotKnowIsAnError(@TempDir Path directory) throws IOException {
    Stages stages = new Stages(directory, 1);
    PlanBuilder builder = new PlanBuilder();
    StageSpec spec =
        new StageSpec(Stages.write(builder, stages.scan(builder, false), Stages.number(builder)));
    spec.source = StageSpec.Source.SPLITS;
    OutputDecoder decoder = new OutputDecoder(OutputDecoder.Kind.TEXT, emptyList());
    PhysicalOperator stage =
        inPlan(new StageOperator(OperatorKey.genOpKey("test"), spec, decoder, "scan"));
    UDFContext.getUDFContext().addJobConf(stages.conf);
    try {
      assertHas(
          assertThrows(IOException.class, () -> offer(stage, 1.5)).toString(),
          "java.lang.Double, which is neither a split nor a block");
    } finally {
      UDFContext.getUDFContext().addJobConf(null);
    }
  }
}
