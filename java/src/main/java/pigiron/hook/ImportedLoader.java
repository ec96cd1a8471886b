package pigiron.hook;

import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.pig.LoadFunc;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.PigSplit;
import org.apache.pig.data.Tuple;

/**
 * Installs the planner in a script that names none of our classes. REGISTER runs nothing of a jar,
 * and DEFINE makes no instance, but Pig does make the loader of a LOAD that nothing uses. The jar's
 * {@code pigiron.pig} holds such a LOAD.
 */
@SuppressWarnings("rawtypes")
public final class ImportedLoader extends LoadFunc {
  public ImportedLoader() {
    Hook.install();
  }

  @Override
  public String relativeToAbsolutePath(String location, Path workingDirectory) {
    return location;
  }

  @Override
  public void setLocation(String location, Job job) throws IOException {
    throw noRows();
  }

  @Override
  public InputFormat getInputFormat() throws IOException {
    throw noRows();
  }

  @Override
  public void prepareToRead(RecordReader reader, PigSplit split) throws IOException {
    throw noRows();
  }

  @Override
  public Tuple getNext() throws IOException {
    throw noRows();
  }

  private static IOException noRows() {
    return new IOException(
        "pigiron_planner has no rows. Put IMPORT 'pigiron.pig' before the script's own statements");
  }
}
