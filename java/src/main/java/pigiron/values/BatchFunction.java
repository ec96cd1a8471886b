package pigiron.values;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A function of ours that can answer many rows at once, and gives just what its schema says. */
public interface BatchFunction {
  /**
   * The results for the first of some rows and for any more of them, in the engine's row format;
   * null if it cannot take arguments in these encodings.
   */
  byte @Nullable [] compute(List<ValueEncoding> arguments, byte[] rows) throws IOException;
}
