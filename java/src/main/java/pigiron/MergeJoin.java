package pigiron;

import pigiron.udf.JoinFunction;

/**
 * Gives the rows of a sorted file that have a key. It is fastest when the keys ascend.
 *
 * <pre>
 * DEFINE salary pigiron.MergeJoin('salary.dat', 'id:int, pay:double', 'id');
 * paid = FOREACH emp GENERATE *, FLATTEN(salary(id));
 * </pre>
 */
public final class MergeJoin extends JoinFunction {
  /** The file, its schema and its key's columns; then 'inner' or 'left', delimiter and options. */
  public MergeJoin(String... arguments) {
    super(/* isMerge= */ true, arguments);
  }
}
