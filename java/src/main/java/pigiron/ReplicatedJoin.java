package pigiron;

import pigiron.udf.JoinFunction;

/**
 * Gives the rows of a small file that have a key, from a table in native memory.
 *
 * <pre>
 * DEFINE salary pigiron.ReplicatedJoin('salary.dat', 'id:int, pay:double', 'id');
 * paid = FOREACH emp GENERATE *, FLATTEN(salary(id));
 * </pre>
 */
public final class ReplicatedJoin extends JoinFunction {
  /** The file, its schema and its key's columns; then 'inner' or 'left', delimiter and options. */
  public ReplicatedJoin(String... arguments) {
    super(/* isMerge= */ false, arguments);
  }
}
