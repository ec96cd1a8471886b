package pigiron.planner;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.pig.newplan.logical.relational.LOLoad;
import pigiron.plan.Node;
import pigiron.runtime.Load;
import pigiron.runtime.SideInputs;

/**
 * Looks after the files that a stage reads beside its own input: ships them, and has them counted.
 */
final class SideFiles {
  private final Script script;
  private final Map<LOLoad, Load> replicated = new LinkedHashMap<>();
  private final Set<LOLoad> streamed = new HashSet<>();

  SideFiles(Script script) {
    this.script = script;
  }

  /** The nodes through which a stage's main input flows, from the last back to the first. */
  static List<Node> streamed(Node root) {
    List<Node> nodes = new ArrayList<>(Collections.singleton(root));
    if (!root.local().isEmpty()) {
      nodes.addAll(streamed(root.local().get(0)));
    }
    return nodes;
  }

  void add(Node stage) throws IOException {
    if (stage.driver() instanceof Node.Scan) {
      streamed.add(Loads.Source.of(stage.driver()).op);
    }
    for (Node node : stage.stage()) {
      if (Joins.is(node, Node.Strategy.REPLICATED)) {
        for (Node side : node.local().subList(1, node.local().size())) {
          Loads.Source source = Loads.Source.of(side.driver());
          if (!((Node.Join) node).sieves) {
            replicated.put(source.op, source.load);
          }
          cache(source.load);
        }
      }
    }
  }

  private void cache(Load load) throws IOException {
    if (!script.isLocal()) {
      load.cache(load.list(script.conf));
    }
  }

  void finish() {
    SideInputs summary = new SideInputs();
    replicated.keySet().removeAll(streamed);
    replicated.values().forEach(summary::watch);
    summary.listen();
  }
}
