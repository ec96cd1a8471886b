package pigiron.wire;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.mapreduce.lib.partition.HashPartitioner;
import org.apache.pig.FuncSpec;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POFRJoin;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POGlobalRearrange;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POLoad;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POLocalRearrange;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POPackage;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POSplit;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POUnion;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.Packager;
import org.apache.pig.data.DataType;
import org.apache.pig.data.TupleFactory;
import org.apache.pig.impl.io.FileLocalizer;
import org.apache.pig.impl.io.FileSpec;
import org.apache.pig.impl.logicalLayer.schema.Schema;
import org.apache.pig.impl.plan.PlanException;
import org.apache.pig.impl.util.Utils;
import org.apache.pig.newplan.logical.relational.LOLoad;
import org.apache.pig.newplan.logical.relational.LogicalRelationalOperator;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Dialect;
import pigiron.quirks.GraceParallelism;
import pigiron.runtime.exchange.BroadcastRequester;
import pigiron.runtime.exchange.BroadcastSpiller;
import pigiron.runtime.input.SplitLoader;
import pigiron.translate.Operands;
import pigiron.translate.Script;

/**
 * The edges between stages. Each is made of Pig's own operators, carrying blocks in place of rows,
 * so Pig orders the jobs and Hadoop moves the data on either engine.
 */
final class Edges {
  private final Script script;
  private final PhysicalPlan plan;

  Edges(Script script, PhysicalPlan plan) {
    this.script = script;
    this.plan = plan;
  }

  /** The splits of a LOAD, which waits for {@code writer} if the script stores its files. */
  PhysicalOperator load(
      LOLoad op,
      Dialect dialect,
      boolean isMerged,
      Properties jobSettings,
      @Nullable PhysicalOperator writer)
      throws IOException {
    POLoad load =
        new POLoad(
            Operands.newKey(),
            -1,
            new FileSpec(
                op.getFileSpec().getFileName(), SplitLoader.spec(dialect, isMerged, jobSettings)));
    load.setPc(script.pig);
    load.setResultType(DataType.BAG);
    load.setSignature(op.getSignature());
    return writer == null ? add(load, op) : add(load, op, writer);
  }

  PhysicalOperator split(PhysicalOperator sender, LogicalRelationalOperator origin)
      throws IOException {
    POSplit split = new POSplit(Operands.newKey());
    split.setSplitStore(
        new FileSpec(
            FileLocalizer.getTemporaryPath(script.pig).toString(),
            new FuncSpec(Utils.getTmpFileCompressorName(script.pig))));
    return add(split, origin, sender);
  }

  PhysicalOperator union(List<PhysicalOperator> senders, LogicalRelationalOperator origin)
      throws PlanException {
    POUnion union = new POUnion(Operands.newKey());
    union.setResultType(DataType.BAG);
    return add(union, origin, senders.toArray(new PhysicalOperator[0]));
  }

  /** A COGROUP of blocks. If {@code reducers} is negative, Pig counts them. */
  PhysicalOperator shuffle(
      List<PhysicalOperator> senders,
      int reducers,
      boolean isExclusive,
      LogicalRelationalOperator origin)
      throws IOException {
    PhysicalOperator[] rearranges = new PhysicalOperator[senders.size()];
    for (int i = 0; i < rearranges.length; i++) {
      POLocalRearrange rearrange = new POLocalRearrange(Operands.newKey(), reducers);
      rearrange.setPlans(firstField(DataType.TUPLE));
      rearrange.setIndex(i);
      rearrange.setKeyType(DataType.TUPLE);
      rearrange.setResultType(DataType.TUPLE);
      rearranges[i] = add(rearrange, origin, senders.get(i));
    }
    POGlobalRearrange global = new POGlobalRearrange(Operands.newKey(), reducers);
    if (isExclusive) {
      // Naming it keeps Pig from merging these reducers with another job's, and Tez from changing
      // their number. Tez's local mode could not load a partitioner from a registered jar.
      global.setCustomPartitioner(HashPartitioner.class.getName());
    }
    POPackage group = new POPackage(Operands.newKey(), reducers);
    group.setResultType(DataType.TUPLE);
    group.setNumInps(rearranges.length);
    group.getPkgr().setKeyType(DataType.TUPLE);
    group.getPkgr().setInner(new boolean[rearranges.length]);
    group.getPkgr().setPackageType(Packager.PackageType.GROUP);
    return add(group, origin, add(global, origin, rearranges));
  }

  /**
   * Puts the blocks of some senders ahead of a stage's main input, through Pig's replicated join.
   */
  PhysicalOperator broadcast(
      PhysicalOperator main, List<PhysicalOperator> senders, LogicalRelationalOperator origin)
      throws IOException {
    GraceParallelism.suspend(script);
    PhysicalOperator stream =
        add(new BroadcastRequester(Operands.newKey(), senders.size()), origin, main);
    for (int i = 0; i < senders.size(); i++) {
      String directory = FileLocalizer.getTemporaryPath(script.pig).toString();
      PhysicalOperator[] sides = {
        stream, add(new BroadcastSpiller(Operands.newKey(), i, directory), origin, senders.get(i))
      };
      POFRJoin join =
          new POFRJoin(
              Operands.newKey(),
              -1,
              Arrays.asList(sides),
              Arrays.asList(firstField(DataType.LONG), firstField(DataType.LONG)),
              Collections.nCopies(2, Collections.singletonList(DataType.LONG)),
              null,
              0,
              true,
              TupleFactory.getInstance().newTuple(2),
              new Schema[2],
              new Schema[2]);
      join.setResultType(DataType.TUPLE);
      stream = add(join, origin, sides);
    }
    return stream;
  }

  private static List<PhysicalPlan> firstField(byte type) {
    return new ArrayList<>(Collections.singleton(Operands.planOf(Operands.projection(0, type))));
  }

  PhysicalOperator add(
      PhysicalOperator op, LogicalRelationalOperator origin, PhysicalOperator... inputs)
      throws PlanException {
    locate(op, origin);
    plan.add(op);
    for (PhysicalOperator input : inputs) {
      plan.connect(input, op);
    }
    return op;
  }

  static void locate(PhysicalOperator op, LogicalRelationalOperator origin) {
    op.addOriginalLocation(origin.getAlias(), origin.getLocation());
  }
}
