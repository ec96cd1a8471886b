package pigiron.it.faults;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionInputStream;
import org.apache.hadoop.io.compress.CompressionOutputStream;
import org.apache.hadoop.io.compress.Compressor;
import org.apache.hadoop.io.compress.Decompressor;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.mapreduce.Job;
import org.apache.pig.EvalFunc;
import org.apache.pig.ResourceSchema;
import org.apache.pig.ResourceStatistics;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.MapReduceOper;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.PigReducerEstimator;
import org.apache.pig.data.Tuple;
import org.jspecify.annotations.Nullable;

/** Functions, loaders, a codec and an estimator, such as users plug into Pig. */
public final class UserCode {
  private UserCode() {}

  /** Defines a class by its simple name. A bare dollar sign would be a parameter. */
  public static String define(Class<?> function) {
    return "DEFINE "
        + function.getSimpleName()
        + " "
        + function.getName().replace("$", "\\$")
        + ";";
  }

  /** Gives a map whose keys are not in a HashMap's order. */
  public static class OrderedMap extends EvalFunc<Map<String, Object>> {
    @Override
    public Map<String, Object> exec(Tuple input) throws IOException {
      Map<String, Object> map = new LinkedHashMap<>();
      for (String key : Arrays.asList("zone", "id", "name", "age", "town")) {
        map.put(key, key + input.get(0));
      }
      return map;
    }
  }

  /** Adds such a map to each row, as AvroStorage's maps keep the order of their file. */
  public static class MapLoader extends org.apache.pig.builtin.PigStorage {
    @Override
    public @Nullable Tuple getNext() throws IOException {
      Tuple row = super.getNext();
      if (row != null) {
        row.append(new OrderedMap().exec(row));
      }
      return row;
    }
  }

  /** Gives a map that holds a list, as JSON parsers do. Pig has no type for a list. */
  public static class ParseJson extends EvalFunc<Map<String, Object>> {
    @Override
    public Map<String, Object> exec(Tuple input) throws IOException {
      Map<String, Object> map = new HashMap<>();
      map.put("user", "u" + input.get(0));
      map.put("tags", new ArrayList<>(Arrays.asList("new", "paid")));
      return map;
    }
  }

  /** Gives a new text of 100,000 characters for each row. */
  public static class LongText extends EvalFunc<String> {
    @Override
    public String exec(Tuple input) throws IOException {
      char[] text = new char[100_000];
      Arrays.fill(text, (char) ('a' + (Integer) input.get(0) % 26));
      return new String(text);
    }
  }

  /** Gives its argument, unless that is 500. */
  public static class FailsAt500 extends EvalFunc<Integer> {
    @Override
    public Integer exec(Tuple input) throws IOException {
      if (input.get(0).equals(500)) {
        throw new IOException("Row 500 is bad");
      }
      return (Integer) input.get(0);
    }
  }

  /** Throws the kind of Error that its argument names. */
  public static class ThrowsError extends EvalFunc<Integer> {
    @Override
    public Integer exec(Tuple input) throws IOException {
      switch ((String) input.get(0)) {
        case "AssertionError":
          throw new AssertionError("thrown by the function");
        case "NoClassDefFoundError":
          throw new NoClassDefFoundError("thrown by the function");
        default:
          throw new OutOfMemoryError("thrown by the function");
      }
    }
  }

  /** A codec for {@code .broken} files that lacks a class, and finds out at its first bytes. */
  public static class BrokenCodec extends DefaultCodec {
    @Override
    public String getDefaultExtension() {
      return ".broken";
    }

    @Override
    public CompressionInputStream createInputStream(InputStream in, Decompressor decompressor)
        throws IOException {
      return super.createInputStream(
          new InputStream() {
            @Override
            public int read() {
              throw new NoClassDefFoundError("thrown by the codec");
            }

            @Override
            public int read(byte[] bytes, int start, int length) {
              return read();
            }
          },
          decompressor);
    }

    @Override
    public CompressionOutputStream createOutputStream(OutputStream out, Compressor compressor)
        throws IOException {
      return super.createOutputStream(
          new OutputStream() {
            @Override
            public void write(int oneByte) {
              throw new NoClassDefFoundError("thrown by the codec");
            }

            @Override
            public void write(byte[] bytes, int start, int length) {
              write(0);
            }
          },
          compressor);
    }
  }

  /** Loads a table by its name, as HCatalog does, and says that it has five gigabytes. */
  public static class Catalog extends org.apache.pig.builtin.PigStorage {
    private final String directory;

    public Catalog(String directory) {
      this.directory = directory;
    }

    @Override
    public String relativeToAbsolutePath(String table, Path workingDirectory) {
      return table;
    }

    @Override
    public void setLocation(String table, Job job) throws IOException {
      super.setLocation(directory + "/" + table.substring(table.indexOf('.') + 1), job);
    }

    @Override
    public @Nullable ResourceSchema getSchema(String table, Job job) {
      return null;
    }

    @Override
    public ResourceStatistics getStatistics(String table, Job job) {
      ResourceStatistics statistics = new ResourceStatistics();
      statistics.setSizeInBytes(5_000_000_000L);
      return statistics;
    }
  }

  /** Gives every job seven reducers. */
  public static class SevenReducers implements PigReducerEstimator {
    @Override
    public int estimateNumberOfReducers(Job job, MapReduceOper operator) {
      return 7;
    }
  }
}
