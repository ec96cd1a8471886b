package pigiron.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.UUID;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.pig.impl.PigContext;
import org.apache.pig.impl.io.FileLocalizer;
import org.apache.pig.impl.util.UDFContext;

/**
 * The files that hold most of a large bag's tuples. They lie among the script's temporary files, so
 * a reference to one is good in every task, and Pig deletes them.
 */
public final class BagRuns {
  /** The bytes of a reference's tag and length. Its number of tuples and its path follow. */
  static final int HEAD = 5;

  /** Tells the tasks the directory. It is no setting for users. */
  private static final String DIRECTORY = "pig.pigiron.bags";

  private BagRuns() {}

  /** Gives the jobs that are compiled next a directory. */
  public static void prepare(PigContext pig) throws IOException {
    pig.getProperties().setProperty(DIRECTORY, FileLocalizer.getTemporaryPath(pig).toString());
  }

  /**
   * Returns the reference. The content names the file, so a task that is run again gives the same.
   */
  public static byte[] store(byte[] tuples, long rows) throws IOException {
    Configuration conf = UDFContext.getUDFContext().getJobConf();
    if (conf == null || conf.get(DIRECTORY) == null) {
      throw new IOException("only a task can hold a bag of this size");
    }
    Path file = new Path(conf.get(DIRECTORY), DigestUtils.sha256Hex(tuples));
    FileSystem files = file.getFileSystem(conf);
    if (!files.exists(file)) {
      Path unfinished = file.suffix("." + UUID.randomUUID());
      try (OutputStream out = files.create(unfinished, false, 256 << 10)) {
        out.write(tuples);
      }
      if (!files.rename(unfinished, file) && !files.exists(file)) {
        throw new IOException("cannot put part of a large bag in " + file + ". Check pig.temp.dir");
      }
    }
    byte[] path = file.toString().getBytes(UTF_8);
    ByteBuffer run = ByteBuffer.allocate(HEAD + 8 + path.length).order(ByteOrder.LITTLE_ENDIAN);
    return run.put(Datums.RUN).putInt(8 + path.length).putLong(rows).put(path).array();
  }

  static long rows(byte[] run) {
    return ByteBuffer.wrap(run).order(ByteOrder.LITTLE_ENDIAN).getLong(HEAD);
  }

  public static byte[] load(byte[] run, Configuration conf) throws IOException {
    Path file = new Path(new String(run, HEAD + 8, run.length - HEAD - 8, UTF_8));
    FileSystem files = file.getFileSystem(conf);
    byte[] tuples = new byte[Math.toIntExact(files.getFileStatus(file).getLen())];
    try (DataInputStream in = files.open(file, 256 << 10)) {
      in.readFully(tuples);
    }
    return tuples;
  }
}
