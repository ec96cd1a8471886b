package pigiron.planner;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.pig.newplan.logical.relational.LOLoad;
import pigiron.plan.Node;
import pigiron.runtime.Load;
import pigiron.runtime.SideInputs;

/**
 * Looks after the files that a stage reads beside its own input: ships them, and has them counted.
 */
final class SideFiles {
  /** More than this many are read where they are; each would be localised and listed in job.xml. */
  private static final int MOST_CACHED = 64;

  /** Pig builds a cache entry's URI by pasting text together. */
  private static final Pattern CACHEABLE = Pattern.compile("[\\w:/.=-]+");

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
    List<Load.InputFile> files =
        script.isLocal() ? Collections.emptyList() : load.list(script.conf);
    for (Load.InputFile file :
        files.size() <= MOST_CACHED ? files : Collections.<Load.InputFile>emptyList()) {
      if (CACHEABLE.matcher(file.path.toString()).matches()) {
        // One link for each file, however many joins read it: Hadoop refuses a second.
        load.links.put(
            file.path.toString(),
            "pigiron-"
                + UUID.nameUUIDFromBytes(file.path.toString().getBytes(StandardCharsets.UTF_8)));
      }
    }
  }

  void finish() {
    SideInputs summary = new SideInputs();
    replicated.keySet().removeAll(streamed);
    replicated.values().forEach(summary::watch);
    summary.listen();
  }
}
