package pigiron.planner;

import java.util.stream.Stream;
import org.apache.pig.newplan.Operator;
import org.jspecify.annotations.Nullable;
import pigiron.plan.JoinInput;
import pigiron.plan.Node;

/** What can be known of a join's input before the script runs. */
final class InputEstimate {
  /** A table of the shortest fields takes this many times their text. */
  private static final int MOST_GROWTH = 16;

  /** The size of the files behind it. */
  final long fileBytes;

  private final Script script;
  private final Sizes sizes;
  private final @Nullable JoinInput reread;
  private boolean isSampled;
  private @Nullable Sample sample;

  InputEstimate(Script script, Sizes sizes, Operator op, @Nullable JoinInput reread) {
    this.script = script;
    this.sizes = sizes;
    this.reread = reread;
    this.fileBytes = sizes.behind(op);
  }

  private Stream<Node> nodes() {
    return reread == null ? Stream.empty() : reread.node.stage().stream();
  }

  private Stream<Node> scans() {
    return nodes().filter(Node.Scan.class::isInstance);
  }

  /** Whether a task can compute it from files that exist now. */
  boolean isOnDisk() {
    return reread != null
        && scans().allMatch(scan -> sizes.of(Loads.Source.of(scan).op).isPresent());
  }

  /**
   * Whether a merge join can start to read it anywhere. Pig makes the left input wait for a STORE
   * that writes it. On the right every row needs a position, which padding does not have.
   */
  boolean isSearchable(boolean isLeft) {
    boolean hasPadding =
        nodes()
            .anyMatch(
                node -> node instanceof Node.Join && ((Node.Join) node).inputs.get(1).isPreserved);
    return reread != null
        && ((Relation) reread.origin).position != null
        && (isLeft || (isOnDisk() && !hasPadding));
  }

  boolean isFiltered() {
    return nodes().anyMatch(node -> node instanceof Node.Step);
  }

  /** What a task reads to compute it. */
  long rereadBytes() {
    return scans().mapToLong(scan -> sizes.of(Loads.Source.of(scan).op).orElse(0)).sum();
  }

  /** The size of its table. Files too small to come near {@code limit} are not sampled. */
  long tableBytes(long limit) {
    Sample drawn = fileBytes * MOST_GROWTH <= limit / 4 ? null : sample();
    return drawn == null ? fileBytes : drawn.tableBytes;
  }

  /** Null if it cannot be sampled. */
  @Nullable Sample sample() {
    if (!isSampled && reread != null && isOnDisk()) {
      isSampled = true;
      sample = Sample.draw(reread, script.conf).orElse(null);
    }
    return sample;
  }
}
