package pigiron.runtime.exchange;

import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.pig.impl.util.UDFContext;
import org.jspecify.annotations.Nullable;
import pigiron.runtime.OpenStages;

/** Blocks in a temporary file of the script's, each after its length. A length of 0 ends them. */
final class BlockFile {
  private static final int BUFFER_BYTES = 64 << 10;

  private BlockFile() {}

  /** Writes a file of a name that no other attempt at the task has. */
  static final class Writer implements Closeable {
    private final Configuration conf = UDFContext.getUDFContext().getJobConf();
    private final Path path;
    private final DataOutputStream out;

    Writer(String directory) throws IOException {
      path = new Path(directory, UUID.randomUUID().toString());
      out = path.getFileSystem(conf).create(path, false, BUFFER_BYTES);
      OpenStages.add(this);
    }

    void append(byte[] block) throws IOException {
      out.writeInt(block.length);
      out.write(block);
    }

    /** Returns the path. Many tasks will read it, so it gets as many copies as a job's jar. */
    String finish() throws IOException {
      out.writeInt(0);
      close();
      int copies = conf.getInt(Job.SUBMIT_REPLICATION, Job.DEFAULT_SUBMIT_REPLICATION);
      path.getFileSystem(conf).setReplication(path, (short) copies);
      return path.toString();
    }

    @Override
    public void close() throws IOException {
      OpenStages.remove(this);
      out.close();
    }
  }

  /** Closes itself after the last block. */
  static final class Reader implements Closeable {
    private final DataInputStream in;
    private int nextLength;

    Reader(String file) throws IOException {
      Path path = new Path(file);
      in = path.getFileSystem(UDFContext.getUDFContext().getJobConf()).open(path, BUFFER_BYTES);
      OpenStages.add(this);
      advance();
    }

    private void advance() throws IOException {
      nextLength = in.readInt();
      if (nextLength == 0) {
        close();
      }
    }

    byte @Nullable [] next() throws IOException {
      if (nextLength == 0) {
        return null;
      }
      byte[] block = new byte[nextLength];
      in.readFully(block);
      advance();
      return block;
    }

    @Override
    public void close() throws IOException {
      OpenStages.remove(this);
      in.close();
    }
  }
}
