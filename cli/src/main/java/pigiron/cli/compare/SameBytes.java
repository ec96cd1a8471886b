package pigiron.cli.compare;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.pig.EvalFunc;
import org.apache.pig.data.DataBag;
import org.apache.pig.data.Tuple;
import org.apache.pig.impl.util.UDFContext;

/** Whether two files have the same bytes. It takes a bag with one row of files.pig's list. */
public final class SameBytes extends EvalFunc<Boolean> {
  private static final int BLOCK = 1 << 16;

  @Override
  public Boolean exec(Tuple input) throws IOException {
    Tuple pair = ((DataBag) input.get(0)).iterator().next();
    return same(
        new Path((String) pair.get(1)),
        new Path((String) pair.get(2)),
        UDFContext.getUDFContext().getJobConf(),
        this::progress);
  }

  /** A task that reports no {@code progress} for some minutes is killed. */
  static boolean same(Path one, Path other, Configuration conf, Runnable progress)
      throws IOException {
    byte[] left = new byte[BLOCK];
    byte[] right = new byte[BLOCK];
    try (InputStream first = one.getFileSystem(conf).open(one);
        InputStream second = other.getFileSystem(conf).open(other)) {
      for (int length = BLOCK; length == BLOCK; progress.run()) {
        length = IOUtils.read(first, left);
        // Past a short read, both arrays still hold the block before, which was equal.
        if (length != IOUtils.read(second, right) || !Arrays.equals(left, right)) {
          return false;
        }
      }
      return true;
    }
  }
}
