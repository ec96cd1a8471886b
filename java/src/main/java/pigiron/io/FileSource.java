package pigiron.io;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.function.BiConsumer;
import org.apache.commons.logging.LogFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.CodecPool;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.io.compress.Decompressor;
import org.apache.hadoop.io.compress.SplitCompressionInputStream;
import org.apache.hadoop.io.compress.SplittableCompressionCodec;
import org.jspecify.annotations.Nullable;
import pigiron.settings.Count;

/**
 * The bytes of one split of a file, uncompressed unless it has a {@link #format}, for the native
 * reader: Java's half of the {@code Source} trait in rust/text. Nothing is opened before the first
 * {@link #seek}.
 */
public final class FileSource implements Closeable {
  // The values of layout().
  private static final int PLAIN = 0;
  private static final int STREAM = 1;
  private static final int BLOCKS = 2;

  // The values of a dialect's splitting.
  private static final int ANYWHERE = 0;
  private static final int NEVER = 2;

  /** Small enough to stay in the cache between Hadoop's copy and ours. */
  private static final int CHUNK_BYTES = 64 << 10;

  private final Configuration conf;
  private final FileSystem fileSystem;
  private final FileStatus status;
  private final Path path;
  private final String name;
  private final long start;
  private final long end;
  private final long length;
  private final int layout;
  private final String format;

  /** Null if the file is uncompressed, or if Rust decodes it. */
  private final @Nullable CompressionCodec codec;

  private @Nullable FSDataInputStream file;
  private @Nullable InputStream in;
  private @Nullable Decompressor decompressor;
  private byte[] chunk = new byte[0];
  private BiConsumer<Count, Long> counter = (count, more) -> {};
  private boolean passedEnd;
  private boolean closed;

  /** In the file as stored. Another thread may ask for the progress. */
  private volatile long position;

  /** The split of {@code path} from {@code start} to {@code end}, or to its end if that is less. */
  public FileSource(Configuration conf, Path path, long start, long end) throws IOException {
    this(conf, path.getFileSystem(conf), path, path.toString(), start, end);
  }

  /**
   * The same for a copy or a link, as in the distributed cache: {@code name} picks the codec and
   * appears in messages.
   */
  public FileSource(
      Configuration conf, FileSystem fileSystem, Path path, String name, long start, long end)
      throws IOException {
    if (Guards.isGuard(name)) {
      throw new IOException(Guards.explanation(new Path(name).getParent()));
    }
    this.conf = conf;
    this.fileSystem = fileSystem;
    this.status = fileSystem.getFileStatus(path);
    this.path = path;
    this.name = name;
    this.length = status.getLen();
    this.start = start;
    this.end = Math.min(end, length);
    CompressionCodec codec = codecOf(conf, name);
    if (codec == null) {
      this.layout = PLAIN;
    } else {
      boolean whole = start == 0 && end >= length;
      this.layout = codec instanceof SplittableCompressionCodec && !whole ? BLOCKS : STREAM;
    }
    this.format = codec != null && layout == STREAM ? NativeFormats.of(codec) : "";
    this.codec = format.isEmpty() ? codec : null;
  }

  /** Whether {@code path} can be read in parts: 0 anywhere, 1 looking back, 2 never. */
  public static boolean isSplittable(Configuration conf, Path path, int splitting) {
    CompressionCodec codec = codecOf(conf, path.getName());
    return codec == null
        ? splitting != NEVER
        : splitting == ANYWHERE && codec instanceof SplittableCompressionCodec;
  }

  private static @Nullable CompressionCodec codecOf(Configuration conf, String name) {
    return new CompressionCodecFactory(conf).getCodec(new Path(null, null, "/" + name));
  }

  /** The file's name, for messages. */
  public String name() {
    return name;
  }

  /** Where the split starts in the file as stored. */
  public long start() {
    return start;
  }

  /** Where it ends. */
  public long end() {
    return end;
  }

  /** 0 if the file is uncompressed, 1 if it is compressed and read whole, 2 for split bzip2. */
  public int layout() {
    return layout;
  }

  /** The format that Rust is to decode from the bytes that we give; empty if they are text. */
  public String format() {
    return format;
  }

  /** The length of the file as stored. */
  public long length() {
    return length;
  }

  /** Has the bytes that each reader of HDFS gives counted. */
  public void countIn(BiConsumer<Count, Long> counter) {
    this.counter = counter;
  }

  /** What Rust needs to read the file by itself (see {@link NativeHdfs#access}), or nothing. */
  public String[] nativeAccess() throws IOException {
    return layout == PLAIN && NativeHdfs.mayRead(conf, fileSystem, status)
        ? NativeHdfs.access(conf, fileSystem, status.getPath())
        : new String[0];
  }

  /** Rust has read {@code count} bytes by itself, up to {@code offset}. */
  public void readNatively(int count, long offset) {
    position = offset;
    NativeHdfs.countAsRead(fileSystem, count);
    counter.accept(Count.HDFS_NATIVE_BYTES, (long) count);
  }

  /** Rust gives up reading by itself, and goes on with {@link #seek} and {@link #read}. */
  public void nativeReadFailed(String reason) {
    LogFactory.getLog("pigiron").warn("pigiron: Hadoop's stream reads " + name + ": " + reason);
  }

  /** Moves to {@code offset}. A compressed file is opened again, at 0 or at {@link #start}. */
  public void seek(long offset) throws IOException {
    if (closed) {
      throw new IOException(name + " is closed");
    }
    try {
      if (codec != null || needsNewStream(offset)) {
        release();
      }
      if (file == null) {
        file = Streams.open(fileSystem, path, status);
      }
      if (codec == null) {
        file.seek(Math.min(offset, length));
        in = file;
      } else {
        in = decompress(codec, file, offset);
      }
      position = offset;
    } catch (IOException | RuntimeException e) {
      throw named(e);
    }
  }

  /** The reader seeks to find its first record, and then reads on for long. */
  private boolean needsNewStream(long offset) throws IOException {
    return file != null
        && Streams.slowDownAfterSeek(fileSystem)
        && (offset < file.getPos() || offset > file.getPos() + CHUNK_BYTES);
  }

  private InputStream decompress(CompressionCodec codec, FSDataInputStream file, long offset)
      throws IOException {
    decompressor = CodecPool.getDecompressor(codec);
    if (!(codec instanceof SplittableCompressionCodec)) {
      return codec.createInputStream(file, decompressor);
    }
    if (offset == 0 && length > 0 && codec instanceof BZip2Codec && !startsAsBzip2(file)) {
      // The codec would search it for a block, find none, and report an empty file.
      throw new IOException("it is not in bzip2 format, although its name says so");
    }
    SplitCompressionInputStream blocks =
        ((SplittableCompressionCodec) codec)
            .createInputStream(
                file, decompressor, offset, end, SplittableCompressionCodec.READ_MODE.BYBLOCK);
    // A block belongs to the split in which its marker starts. The stream reports that place now,
    // and that place plus one for each later block. Hadoop 2 would give this first block to two
    // splits if it starts just where this one ends.
    passedEnd = offset > 0 && blocks.getPos() >= end;
    return blocks;
  }

  /** Hadoop also reads streams without the first two letters of "BZh". */
  private static boolean startsAsBzip2(InputStream file) throws IOException {
    int first = file.read();
    return first == 'h' || (first == 'B' && file.read() == 'Z');
  }

  /**
   * Fills some of {@code direct} from its position on, and returns how much; 0 at the end of the
   * file. One call never returns bytes of two bzip2 blocks.
   */
  public int read(ByteBuffer direct) throws IOException {
    if (in == null || file == null) {
      throw new IOException(name + " is not open");
    }
    int wanted = Math.min(direct.remaining(), CHUNK_BYTES);
    if (chunk.length < wanted) {
      chunk = new byte[wanted];
    }
    try {
      int count;
      do {
        count = in.read(chunk, 0, wanted);
      } while (count == 0 && wanted > 0);
      if (count < 0) {
        position = end;
        return 0;
      }
      direct.put(chunk, 0, count);
      if (NativeHdfs.isHdfs(fileSystem)) {
        counter.accept(Count.HDFS_STREAM_BYTES, (long) count);
      }
      if (in instanceof SplitCompressionInputStream) {
        position = ((SplitCompressionInputStream) in).getPos();
        passedEnd |= position > end;
      } else {
        position = file.getPos();
      }
      return count;
    } catch (IOException | RuntimeException e) {
      throw named(e);
    }
  }

  /** Whether the bytes of the last read are of a bzip2 block that belongs to a later split. */
  public boolean passedEnd() {
    return passedEnd;
  }

  /** How much of the split has been read, from 0 to 1. */
  public float progress() {
    return end <= start ? 0 : Math.max(0, Math.min(1, (position - start) / (float) (end - start)));
  }

  @Override
  public void close() throws IOException {
    closed = true;
    release();
  }

  private void release() throws IOException {
    // A codec's stream closes the file under it.
    InputStream outermost = in != null ? in : file;
    file = null;
    in = null;
    try {
      if (outermost != null) {
        outermost.close();
      }
    } finally {
      CodecPool.returnDecompressor(decompressor);
      decompressor = null;
    }
  }

  /** Codecs do not name the file, and answer some damage with an unchecked exception. */
  private IOException named(Exception e) {
    if (e instanceof InterruptedIOException || e instanceof ChecksumException) {
      return (IOException) e;
    }
    return new IOException(
        "Cannot read "
            + name
            + " near byte "
            + position
            + ": "
            + e
            + ". Check that the file is whole, that you may read it, and that its extension names"
            + " its format",
        e);
  }
}
