package pigiron.translate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.pig.LoadFunc;
import org.apache.pig.LoadMetadata;
import org.apache.pig.ResourceStatistics;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.newplan.Operator;
import org.apache.pig.newplan.logical.relational.LOCogroup;
import org.apache.pig.newplan.logical.relational.LOLimit;
import org.apache.pig.newplan.logical.relational.LOLoad;
import org.apache.pig.newplan.logical.relational.LONative;
import org.apache.pig.newplan.logical.relational.LOSort;
import org.apache.pig.newplan.logical.relational.LOStore;
import org.apache.pig.newplan.logical.relational.LogicalRelationalOperator;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Dialect;
import pigiron.plan.Json;
import pigiron.runtime.input.Load;
import pigiron.settings.MapTasks;
import pigiron.storage.DelimitedStorage;

/**
 * What can be known of a script's inputs before it runs. Each is looked at once, and only if asked
 * for.
 */
public final class Inputs {
  private static final Pattern GLOB = Pattern.compile("[*?\\[{\\\\].*", Pattern.DOTALL);

  private final Script script;
  private final IdentityHashMap<LOLoad, Optional<Load>> listings = new IdentityHashMap<>();

  public Inputs(Script script) {
    this.script = script;
  }

  /**
   * The LOAD with the files that it has now; null if the script has yet to store them, or they
   * cannot be listed.
   */
  public @Nullable Load listed(LOLoad op, Dialect dialect) {
    return listings.computeIfAbsent(op, unused -> list(op, dialect)).orElse(null);
  }

  /** Passes on a LOAD with its files, if those have been listed already. */
  public void ifListed(LOLoad op, Consumer<Load> take) {
    listings.getOrDefault(op, Optional.empty()).ifPresent(take);
  }

  private Optional<Load> list(LOLoad op, Dialect dialect) {
    try {
      Load load = new Load(op.getFileSpec().getFileName(), dialect);
      return script.inputs(op).isEmpty() ? Optional.of(load.fix(script.conf)) : Optional.empty();
    } catch (IOException | RuntimeException e) {
      // Another loader's location need not be a path, and Pig reports a missing one itself.
      Report.LOG.debug("pigiron: the files of " + op.getAlias() + " are unknown", e);
      return Optional.empty();
    }
  }

  /** The size of all that an operator is computed from. What the script stores first is a guess. */
  Object size(Operator op) throws FrontendException {
    long bytes = 0;
    boolean isKnown = true;
    for (Operator source : script.lineage(op)) {
      if (source instanceof LOLoad) {
        OptionalLong own = bytes((LOLoad) source);
        bytes += own.orElse(0);
        isKnown &= own.isPresent();
      }
    }
    return Json.object("bytes", bytes, "isKnown", isKnown);
  }

  /** Which of some operators seems to give the most. A LIMIT or a GROUP ALL gives little. */
  int largest(List<Operator> operators) throws FrontendException {
    Predicate<Operator> isSmall =
        op ->
            op instanceof LOLimit
                || (op instanceof LOSort && ((LOSort) op).getLimit() >= 0)
                || (op instanceof LOCogroup
                    && ((LOCogroup) op).getExpressionPlans().get(0).get(0).getSources().get(0)
                        instanceof org.apache.pig.newplan.logical.expression.ConstantExpression);
    List<Long> sizes = new ArrayList<>();
    for (Operator op : operators) {
      Set<Operator> sources =
          isSmall.test(op)
              ? new HashSet<>()
              : Script.reachable(op, script::inputs, isSmall.negate());
      sources.add(op);
      long bytes = 0;
      for (Operator source : sources) {
        bytes += source instanceof LOLoad ? bytes((LOLoad) source).orElse(Integer.MAX_VALUE) : 0;
      }
      sizes.add(bytes);
    }
    return sizes.indexOf(Collections.max(sizes));
  }

  /** As Pig's estimator of reducers does, this asks the loader first and then the file system. */
  private OptionalLong bytes(LOLoad op) throws FrontendException {
    LoadFunc loader = op.getLoadFunc();
    if (loader instanceof LoadMetadata && script.inputs(op).isEmpty()) {
      try {
        ResourceStatistics statistics =
            ((LoadMetadata) loader)
                .getStatistics(op.getFileSpec().getFileName(), Job.getInstance(script.conf));
        if (statistics != null && statistics.getSizeInBytes() != null) {
          return OptionalLong.of(statistics.getSizeInBytes());
        }
      } catch (IOException | RuntimeException e) {
        Report.LOG.debug("pigiron: " + op.getAlias() + " has no statistics", e);
      }
    }
    Dialect dialect =
        loader instanceof DelimitedStorage
            ? ((DelimitedStorage) loader).dialect
            : new Dialect(Dialect.Flavor.STOCK, "\t", "");
    Load load = listed(op, dialect);
    return load == null
        ? OptionalLong.empty()
        : OptionalLong.of(load.fixedFiles().stream().mapToLong(file -> file.length).sum());
  }

  /**
   * A native LOAD, for the native planner. Unless {@code looks}, nothing is said to be known of it.
   */
  Object describe(LOLoad op, Dialect dialect, boolean looks) throws IOException {
    Load load = looks ? listed(op, dialect) : null;
    List<Object> files = new ArrayList<>();
    if (load != null) {
      load.fixedFiles()
          .forEach(file ->
              files.add(Json.object("len", file.length, "isSearchable", file.isSearchable)));
    }
    boolean isNear = load != null && load.isOnDefaultFileSystem(script.conf);
    // A job has tokens only for the default file system and for the inputs that Pig knows of.
    boolean isOpen = isNear || !UserGroupInformation.isSecurityEnabled();
    return Json.object(
        "alias",
        String.valueOf(op.getAlias()),
        "size",
        looks ? size(op) : Json.object("bytes", 0, "isKnown", false),
        "files",
        files,
        "splitBytes",
        load == null || files.isEmpty()
            ? null
            : MapTasks.splitBytes(script.conf, load.fixedFiles().get(0).path()),
        "isStable",
        load != null && isOpen && !mayChange(op),
        "isStoredEarlier",
        !script.inputs(op).isEmpty(),
        "isNear",
        isNear
            && !FileSystem.getDefaultUri(script.conf).getScheme().matches("s3.?|gs|abfss?|wasbs?"));
  }

  /**
   * Whether the script may write where a LOAD reads, so that it matters when the files are read.
   */
  private boolean mayChange(LOLoad load) {
    for (LogicalRelationalOperator op : script.operators) {
      if (op instanceof LONative) {
        return true;
      } else if (op instanceof LOStore) {
        String stored = pathOf(((LOStore) op).getOutputSpec().getFileName()) + "/";
        for (String pattern : LoadFunc.getPathStrings(load.getFileSpec().getFileName())) {
          String start = GLOB.matcher(pathOf(pattern) + "/").replaceFirst("");
          if (stored.startsWith(start) || start.startsWith(stored)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /** One file system has several spellings, so only the paths are compared. */
  private static String pathOf(String location) {
    return location
        .replaceFirst("^\\w+:(//[^/]*)?", "")
        .replaceAll("/(\\.?/)+", "/")
        .replaceFirst("/$", "");
  }
}
