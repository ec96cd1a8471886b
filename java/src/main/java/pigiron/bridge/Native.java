package pigiron.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.function.BiConsumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import pigiron.io.FileSource;

/**
 * The entry points of {@code rust/bridge}. Text crosses as UTF-8 bytes, which JNI's strings are
 * not.
 */
final class Native {
  private static boolean started;

  private Native() {}

  /** Loads the library, and has it log at Pig's level. */
  static synchronized void start() throws IOException {
    if (!started) {
      NativeLibrary.load();
      Log log = LogFactory.getLog("org.apache.pig");
      startLog(log.isDebugEnabled() ? 4 : log.isInfoEnabled() ? 3 : log.isWarnEnabled() ? 2 : 1);
      started = true;
    }
  }

  /** Reads names and values that each end in a zero byte. */
  static void forEachEntry(byte[] entries, BiConsumer<String, String> take) {
    String[] texts = new String(entries, UTF_8).split("\0", -1);
    for (int i = 0; i + 1 < texts.length; i += 2) {
      take.accept(texts[i], texts[i + 1]);
    }
  }

  private static native void startLog(int level) throws IOException;

  /**
   * Returns a byte each for the splitting, the field delimiter and whether headers are read, then
   * stock's options.
   */
  static native byte[] parseDialect(byte[] dialect) throws IOException;

  static native byte[] header(byte[] dialect, byte[] names) throws IOException;

  /** The names in a file's header, each under its number. */
  static native byte[] readHeader(byte[] dialect, FileSource file) throws IOException;

  static native byte[] deflate(byte[] text) throws IOException;

  static native byte[] optimise(byte[] plan, byte[] context, byte[] settings, Host host)
      throws IOException;

  static native long open(byte[] plan, byte[] settings, Host host) throws IOException;

  static native void offerSplit(long stage, int file, long start, long end, byte[] path)
      throws IOException;

  static native void offerBlock(long stage, byte[] block) throws IOException;

  static native void offerForwarded(long stage, byte[] block, byte[] order) throws IOException;

  static native void offerEnd(long stage) throws IOException;

  static native byte @Nullable [] poll(long stage, Stage.Output output, byte @Nullable [] spare)
      throws IOException;

  static native byte[] find(long stage, byte[] arguments) throws IOException;

  static native void verify(long stage) throws IOException;

  static native byte[] counts(long stage) throws IOException;

  static native void close(long stage) throws IOException;
}
