package pigiron.planner;

import static pigiron.planner.Operands.newKey;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.mapreduce.lib.partition.HashPartitioner;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POFRJoin;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POGlobalRearrange;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POLoad;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POLocalRearrange;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POPackage;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.Packager;
import org.apache.pig.data.DataType;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;
import org.apache.pig.impl.io.FileLocalizer;
import org.apache.pig.impl.io.FileSpec;
import org.apache.pig.impl.logicalLayer.schema.Schema;
import org.apache.pig.impl.plan.PlanException;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.logical.relational.LOSort;
import org.apache.pig.newplan.logical.relational.LogicalRelationalOperator;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Dialect;
import pigiron.plan.Expr;
import pigiron.plan.JoinInput;
import pigiron.plan.Node;
import pigiron.plan.PlanWriter;
import pigiron.rows.Form;
import pigiron.runtime.Announcer;
import pigiron.runtime.BlockKeys;
import pigiron.runtime.Diverter;
import pigiron.runtime.Outlet;
import pigiron.runtime.PartialsOutlet;
import pigiron.runtime.RowPacker;
import pigiron.runtime.SplitLoader;
import pigiron.runtime.StageOperator;
import pigiron.runtime.StageSpec;

/** Cuts a relation into stages, and connects them by Pig's own loads, shuffles and broadcasts. */
final class Wiring {

  private final Script script;
  private final Translator translator;
  private final PhysicalPlan plan;
  private final SideFiles sideFiles;

  Wiring(Script script, Translator translator, PhysicalPlan plan) {
    this.script = script;
    this.translator = translator;
    this.plan = plan;
    this.sideFiles = new SideFiles(script);
  }

  PhysicalOperator toTuples(Relation relation, LogicalRelationalOperator last)
      throws IOException, Unsupported {
    List<Expr> values = Column.exprs(relation.columns);
    Region region = new Region(last, writer -> writer.rows(relation.node, values));
    PhysicalOperator stage =
        region.stage(relation, values, null, Outlet.rows(relation.encodings()), "tuples");
    // Tez runs a load and its FOREACHes twice to sample them, unless a filter follows.
    boolean isSampled = script.flowsInto(last, next -> next instanceof LOSort);
    return isSampled && relation.node.stage().stream().anyMatch(Node.Join.class::isInstance)
        ? add(Operands.passThrough(), last, stage)
        : stage;
  }

  PhysicalOperator toPartials(Relation relation, LogicalRelationalOperator last, Aggregation how)
      throws IOException, Unsupported {
    List<Expr> key = Column.exprs(how.key);
    List<Expr> arguments = Column.exprs(how.arguments);
    List<Expr> values =
        Stream.concat(key.stream(), arguments.stream()).collect(Collectors.toList());
    Outlet outlet =
        new PartialsOutlet(
            Column.encodings(how.key), Column.encodings(how.arguments), how.aggregates);
    return new Region(last, writer -> writer.bundles(relation.node, key, arguments))
        .stage(
            relation,
            values,
            null,
            outlet,
            "bundles by key for "
                + String.join(", ", how.aggregates).replace("org.apache.pig.builtin.", ""));
  }

  PhysicalOperator toBlocks(Relation relation, LogicalRelationalOperator last)
      throws IOException, Unsupported {
    List<Expr> values = Column.exprs(relation.columns);
    return new Region(last, writer -> writer.blocks(relation.node, values))
        .stage(relation, values, null, Outlet.blocks(0), "blocks");
  }

  PhysicalOperator toText(Relation relation, LogicalRelationalOperator last, Dialect dialect)
      throws IOException, Unsupported {
    List<Expr> values = new ArrayList<>();
    for (Column column : relation.columns) {
      values.add(
          (column.form().isNative()
                  ? column
                  : column.as(column.form().isRow() ? Form.PRINTEDS : Form.PRINTED))
              .expr);
    }
    Region region =
        new Region(
            last, writer -> writer.text(relation.node, values, !relation.hasSchema(), dialect));
    return region.stage(relation, values, null, Outlet.text(), "text");
  }

  void finish() {
    sideFiles.finish();
  }

  /** The stages that share one native plan. */
  private final class Region {
    private final LogicalRelationalOperator last;
    private final PlanWriter writer = new PlanWriter();
    private final String json;

    Region(LogicalRelationalOperator last, Function<PlanWriter, String> write) {
      this.last = last;
      this.json = write.apply(writer);
    }

    PhysicalOperator stage(
        Relation relation, List<Expr> values, @Nullable JoinInput feeds, Outlet outlet, String sink)
        throws IOException, Unsupported {
      translator.use(relation);
      Node root = relation.node;
      StageSpec spec =
          new StageSpec(json, feeds == null ? null : (Integer) writer.exchanges.idOf(feeds));
      Relation.routines(root, values)
          .forEach(routine -> spec.routines.put(writer.routines.idOf(routine), routine));
      for (Node node : root.stage()) {
        if (node instanceof Node.Scan) {
          spec.loads.put(writer.loads.idOf(Loads.Source.of(node)), Loads.Source.of(node).load);
        }
      }
      sideFiles.add(root);
      PhysicalOperator input = withReplicated(driver(root, spec), root);
      StageOperator stage =
          new StageOperator(newKey(), spec, outlet, Explanation.of(relation, sink));
      add(stage, last, input);
      relation.covered.forEach(op -> locate(stage, (LogicalRelationalOperator) op));
      for (Operator store : new LinkedHashSet<>(relation.scalars)) {
        plan.createSoftLink(translator.physical(store), stage);
      }
      return stage;
    }

    private PhysicalOperator exchange(JoinInput input, Outlet outlet, String sink)
        throws IOException, Unsupported {
      return stage((Relation) input.origin, input.computed(), input, outlet, sink);
    }

    private PhysicalOperator driver(Node root, StageSpec spec) throws IOException, Unsupported {
      Node driver = root.driver();
      if (driver instanceof Node.Join) {
        return shuffle((Node.Join) driver);
      } else if (driver instanceof Node.Scan) {
        Loads.Source source = Loads.Source.of(driver);
        spec.mainLoad = writer.loads.idOf(source);
        spec.isMerged =
            SideFiles.streamed(root).stream().anyMatch(node -> Joins.is(node, Node.Strategy.MERGE));
        return load(source, spec.isMerged);
      }
      Node.Feed feed = (Node.Feed) driver;
      if (feed.origin instanceof PigRows.Source) {
        PigRows.Source source = (PigRows.Source) feed.origin;
        PhysicalOperator rows = translator.physical(source.op);
        MergedReducers.preventBeforeStage(script, source, plan, rows);
        return add(new RowPacker(newKey(), source.forms), source.op, rows);
      }
      return translator.blocksThrough((Operator) feed.origin);
    }

    private PhysicalOperator load(Loads.Source source, boolean isMerged)
        throws IOException, Unsupported {
      POLoad load =
          new POLoad(
              newKey(),
              -1,
              new FileSpec(source.load.location, SplitLoader.spec(source.load.dialect, isMerged)));
      load.setPc(script.pig);
      load.setResultType(DataType.BAG);
      load.setSignature(source.op.getSignature());
      List<Operator> writtenBy = script.inputs(source.op);
      return writtenBy.isEmpty()
          ? add(load, source.op)
          : add(load, source.op, translator.physical(writtenBy.get(0)));
    }

    /** A COGROUP of blocks. The engine builds the last input first. */
    private PhysicalOperator shuffle(Node.Join join) throws IOException, Unsupported {
      int inputs = join.inputs.size();
      PhysicalOperator[] rearranges = new PhysicalOperator[inputs];
      for (int i = 0; i < inputs; i++) {
        POLocalRearrange rearrange = new POLocalRearrange(newKey(), join.reducers);
        rearrange.setPlans(blockKey());
        rearrange.setIndex(i);
        rearrange.setKeyType(DataType.LONG);
        rearrange.setResultType(DataType.TUPLE);
        rearranges[i] =
            add(
                rearrange,
                last,
                exchange(
                    join.inputs.get(i),
                    Outlet.shuffled(new BlockKeys(join.partitions, inputs, inputs - 1 - i)),
                    "shuffle"));
      }
      POGlobalRearrange global = new POGlobalRearrange(newKey(), join.reducers);
      // Naming it keeps Pig from merging this reducer with another job's, and Tez from changing the
      // number of reducers. Tez's local mode could not load a partitioner from a registered jar.
      global.setCustomPartitioner(HashPartitioner.class.getName());
      POPackage group = new POPackage(newKey(), join.reducers);
      group.setResultType(DataType.TUPLE);
      group.setNumInps(inputs);
      group.getPkgr().setKeyType(DataType.LONG);
      group.getPkgr().setInner(new boolean[inputs]);
      group.getPkgr().setPackageType(Packager.PackageType.GROUP);
      return add(group, last, add(global, last, rearranges));
    }

    /**
     * Puts ahead of a stage's input the blocks of those replicated inputs that other stages
     * compute.
     */
    private PhysicalOperator withReplicated(PhysicalOperator main, Node root)
        throws IOException, Unsupported {
      List<JoinInput> inputs = new ArrayList<>();
      for (Node node : SideFiles.streamed(root)) {
        if (Joins.is(node, Node.Strategy.REPLICATED)) {
          List<JoinInput> lastFirst = new ArrayList<>(((Node.Join) node).inputs);
          Collections.reverse(lastFirst);
          lastFirst.stream().filter(input -> input.routing != null).forEach(inputs::add);
        }
      }
      PhysicalOperator stream =
          inputs.isEmpty() ? main : add(new Announcer(newKey(), inputs.size()), last, main);
      for (int i = 0; i < inputs.size(); i++) {
        GraceParallelism.suspend(script);
        PhysicalOperator blocks = exchange(inputs.get(i), Outlet.blocks(i), "broadcast");
        String directory = FileLocalizer.getTemporaryPath(script.pig).toString();
        PhysicalOperator[] sides = {
          stream, add(new Diverter(newKey(), i, directory), last, blocks)
        };
        List<List<Byte>> types = Collections.nCopies(2, Collections.singletonList(DataType.LONG));
        Tuple padding = TupleFactory.getInstance().newTuple(2);
        POFRJoin join =
            new POFRJoin(
                newKey(),
                -1,
                Arrays.asList(sides),
                Arrays.asList(blockKey(), blockKey()),
                types,
                null,
                0,
                true,
                padding,
                new Schema[2],
                new Schema[2]);
        join.setResultType(DataType.TUPLE);
        stream = add(join, last, sides);
      }
      return stream;
    }
  }

  private static List<PhysicalPlan> blockKey() {
    PhysicalPlan key = Operands.planOf(Operands.projection(0, DataType.LONG));
    return new ArrayList<>(Collections.singleton(key));
  }

  private PhysicalOperator add(
      PhysicalOperator op, LogicalRelationalOperator origin, PhysicalOperator... inputs)
      throws PlanException {
    locate(op, origin);
    plan.add(op);
    for (PhysicalOperator input : inputs) {
      plan.connect(input, op);
    }
    return op;
  }

  private static void locate(PhysicalOperator op, LogicalRelationalOperator origin) {
    op.addOriginalLocation(origin.getAlias(), origin.getLocation());
  }
}
