package pigiron.planner;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.plans.PhysicalPlan;
import org.apache.pig.data.DataType;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.logical.expression.LogicalExpressionPlan;
import org.apache.pig.newplan.logical.relational.LOJoin;
import org.apache.pig.newplan.logical.relational.LOStream;
import org.apache.pig.newplan.logical.relational.LogicalRelationalOperator;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Expr;
import pigiron.plan.JoinInput;
import pigiron.plan.Node;
import pigiron.plan.Type;
import pigiron.rows.Form;

/** Turns a JOIN into a native one, by the strategy that {@link JoinChoice} picks. */
final class Joins {
  /** A block's key has eight bits for its input, and Pig's index seven. */
  private static final int MOST_INPUTS = 127;

  private final Script script;
  private final Translator translator;
  private final Sizes sizes;
  private final IdentityHashMap<LOJoin, JoinChoice> choices = new IdentityHashMap<>();

  Joins(Script script, Translator translator) {
    this.script = script;
    this.translator = translator;
    this.sizes = new Sizes(script);
  }

  static boolean isPlain(LOJoin op) {
    return op.getJoinType() == LOJoin.JOINTYPE.HASH || op.getJoinType() == LOJoin.JOINTYPE.BLOOM;
  }

  boolean isReplicatedUnasked(Operator op) {
    JoinChoice choice = op instanceof LOJoin ? choices.get((LOJoin) op) : null;
    return choice != null && choice.strategy == Node.Strategy.REPLICATED && isPlain((LOJoin) op);
  }

  static boolean isMerge(LOJoin op) {
    return op.getJoinType() == LOJoin.JOINTYPE.MERGE
        || op.getJoinType() == LOJoin.JOINTYPE.MERGESPARSE;
  }

  static boolean is(Node node, Node.Strategy strategy) {
    return node instanceof Node.Join && ((Node.Join) node).strategy == strategy;
  }

  String describe(LOJoin op) {
    return Objects.requireNonNull(choices.get(op)).describe();
  }

  Relation translate(LOJoin op, boolean isReread) throws Unsupported, IOException {
    checkAllowed(op);
    JoinChoice choice = choices.get(op);
    if (choice == null) {
      List<@Nullable JoinInput> rereads = new ArrayList<>();
      for (int i = 0; i < script.inputs(op).size(); i++) {
        rereads.add(reread(op, i));
      }
      choice = new JoinChoice(op, script, sizes, rereads);
      choices.put(op, choice);
    }
    List<JoinInput> inputs = new ArrayList<>();
    for (int index : choice.order) {
      boolean mustReread = isReread || choice.isReread(index);
      JoinInput input = mustReread ? reread(op, index) : input(op, index, ownRows(op, index));
      Object routing = choice.routing(index);
      if (input == null || (isReread && routing != null)) {
        throw new Unsupported("it cannot be read again");
      }
      if (index == choice.order.get(0) && choice.sieve != null) {
        input = sieved(input, Objects.requireNonNull(reread(op, choice.sieve)));
      }
      input.routing = routing;
      input.position = choice.needsPosition(index) ? ((Relation) input.origin).position : null;
      inputs.add(input);
    }
    Node.Join join = new Node.Join(choice.strategy, inputs, choice.reducers);
    join.partitions = choice.partitions;
    return output(join, choice.order);
  }

  private void checkAllowed(LOJoin op) throws Unsupported, FrontendException {
    boolean isGrouped = op.getJoinType() != LOJoin.JOINTYPE.REPLICATED && !isMerge(op);
    if (isGrouped && op.getCustomPartitioner() != null) {
      throw new Unsupported("it has PARTITION BY");
    } else if (script.flowsInto(op, next -> next instanceof LOStream)) {
      throw new Unsupported("it feeds a STREAM, which may rely on how its rows are grouped");
    } else if (script.inputs(op).size() > MOST_INPUTS) {
      throw new Unsupported("it has more than " + MOST_INPUTS + " inputs");
    }
    for (int i = 0; i < script.inputs(op).size(); i++) {
      if (((LogicalRelationalOperator) script.inputs(op).get(i)).getSchema() == null
          && !op.isInner(i)) {
        throw new Unsupported("an input that may be padded has no schema");
      }
    }
  }

  /** Pig's flag is true for an input without which there is no row. */
  static boolean isPreserved(LOJoin op, int input) {
    return op.getInnerFlags().length == 2 && !op.isInner(1 - input);
  }

  private Relation ownRows(LOJoin op, int index) throws IOException, Unsupported {
    LogicalRelationalOperator input = (LogicalRelationalOperator) script.inputs(op).get(index);
    Relation relation = translator.relation(input);
    return relation != null
        ? relation
        : new PigRows(script)
            .of(input, op.getJoinType() == LOJoin.JOINTYPE.REPLICATED && index == 0);
  }

  private @Nullable JoinInput reread(LOJoin op, int index) throws IOException, Unsupported {
    Relation relation = translator.reread(script.inputs(op).get(index));
    JoinInput input = relation == null ? null : input(op, index, relation);
    return input != null
            && Relation.routines(input.node, input.key).stream().allMatch(routine -> routine.isPure)
        ? input
        : null;
  }

  private JoinInput input(LOJoin op, int index, Relation relation) throws Unsupported, IOException {
    List<Expr> key = new ArrayList<>();
    for (LogicalExpressionPlan part : op.getJoinPlan(index)) {
      PhysicalPlan plan = translator.scratch(op, part);
      byte type = plan.getLeaves().get(0).getResultType();
      if (DataType.isComplex(type)) {
        throw new Unsupported("its key is a " + DataType.findTypeName(type));
      }
      // Datetimes and big numbers are equal when they print the same, as in Pig's replicated join.
      Form form =
          type == DataType.BYTEARRAY
              ? Form.OPAQUE
              : Form.of(type).isNative() ? Form.of(type) : Form.PRINTED;
      Column column =
          new Expressions(relation, new PigRows(script).hasTypedScalars(op)).translate(plan);
      key.add(new Column(column.expr.asValue(), column.encoding).as(form).expr);
    }
    String alias =
        String.valueOf(((LogicalRelationalOperator) script.inputs(op).get(index)).getAlias());
    JoinInput input =
        new JoinInput(relation, alias, relation.node, key, Column.exprs(relation.columns));
    input.isPreserved = isPreserved(op, index);
    relation.scalars.addAll(script.scalars(op));
    return input;
  }

  /** An input less the rows whose keys another, which each task reads for itself, does not have. */
  private static JoinInput sieved(JoinInput large, JoinInput small) {
    JoinInput keys =
        new JoinInput(small.origin, small.alias, small.node, small.key, Collections.emptyList());

    Node.Join sieve = new Node.Join(Node.Strategy.REPLICATED, Arrays.asList(large, keys), 1);
    sieve.sieves = true;
    Relation before = (Relation) large.origin;
    List<Column> columns = new ArrayList<>();
    before.columns.forEach(
        column -> columns.add(new Column(column.expr.joined(sieve, 0), column.encoding)));
    Relation after =
        new Relation(
            sieve, columns, before.position == null ? null : before.position.joined(sieve, 0));
    after.covered.addAll(before.covered);
    after.scalars.addAll(before.scalars);
    List<Expr> key =
        large.key.stream().map(part -> part.joined(sieve, 0)).collect(Collectors.toList());
    return new JoinInput(after, large.alias, sieve, key, Column.exprs(columns));
  }

  /** The columns in the script's order, whatever the order in which the inputs are joined. */
  private static Relation output(Node.Join join, List<Integer> order) {
    List<Column> columns = new ArrayList<>();
    for (int index = 0; index < order.size(); index++) {
      int place = order.indexOf(index);
      for (Column column : ((Relation) join.inputs.get(place).origin).columns) {
        columns.add(new Column(column.expr.joined(join, place), column.encoding));
      }
    }
    // A replicated join reorders its rows if it spills.
    Expr position =
        join.strategy == Node.Strategy.MERGE
            ? ((Relation) join.inputs.get(0).origin).position
            : null;
    boolean hasSchema = columns.stream().noneMatch(column -> column.form().isRow());
    Relation output =
        new Relation(
            join,
            hasSchema ? columns : wholeRow(columns),
            position == null ? null : position.joined(join, 0));
    for (JoinInput input : join.inputs) {
      if (input.routing == null) {
        output.covered.addAll(((Relation) input.origin).covered);
        output.scalars.addAll(((Relation) input.origin).scalars);
      }
    }
    return output;
  }

  /** One input without a schema leaves the result without one. */
  private static List<Column> wholeRow(List<Column> columns) {
    List<Expr> lists = new ArrayList<>();
    boolean isAllBytes = true;
    for (Column column : columns) {
      isAllBytes &= column.form() == Form.BYTEARRAY || column.form() == Form.BYTEARRAYS;
      lists.add(
          column.form().isRow()
              ? column.expr.reference()
              : Expr.of(Type.BYTEARRAY, "list", column.as(Form.OPAQUE).expr.reference()));
    }
    return Collections.singletonList(
        new Column(
            Expr.of(Type.BYTEARRAY, "concatenate", lists),
            isAllBytes ? Form.BYTEARRAYS : Form.OPAQUES));
  }
}
