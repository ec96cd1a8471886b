package pigiron.cli.compare;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one run of a script wrote and cost. It is handed from one JVM to the next. */
final class Trial implements Serializable {
  /** One STORE or DUMP. */
  static final class Output implements Serializable {
    /** Where the script would have written. */
    final String location;

    /** Where it wrote instead. */
    final String scratch;

    /** What reads its rows back, in Pig Latin. */
    final String loader;

    final boolean mayHaveBags;

    Output(String location, String scratch, String loader, boolean mayHaveBags) {
      this.location = location;
      this.scratch = scratch;
      this.loader = loader;
      this.mayHaveBags = mayHaveBags;
    }
  }

  final List<Output> outputs = new ArrayList<>();
  final List<String> skipped = new ArrayList<>();
  double seconds;

  /** Of the tasks on a cluster, and of the whole JVM in local mode. */
  double cpuSeconds;

  int operators;
  int nativeOperators;
  int jobs;
  long tasks;
  @Nullable String failure;
}
