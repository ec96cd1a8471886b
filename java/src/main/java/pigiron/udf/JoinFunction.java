package pigiron.udf;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.pig.EvalFunc;
import org.apache.pig.LoadCaster;
import org.apache.pig.LoadFunc;
import org.apache.pig.PigConstants;
import org.apache.pig.backend.hadoop.datastorage.ConfigurationUtil;
import org.apache.pig.builtin.Utf8StorageConverter;
import org.apache.pig.data.DataBag;
import org.apache.pig.data.Tuple;
import org.apache.pig.impl.logicalLayer.schema.Schema;
import org.apache.pig.impl.util.UDFContext;
import org.jspecify.annotations.Nullable;
import pigiron.hook.Hook;
import pigiron.io.Tokens;
import pigiron.runtime.MayReturnEmptyBags;
import pigiron.runtime.OpenStages;
import pigiron.runtime.input.Load;
import pigiron.values.BatchFunction;
import pigiron.values.ValueEncoding;

/** Both join functions, as Pig sees them: a call gives the bag of a file's rows with its key. */
public abstract class JoinFunction extends EvalFunc<DataBag>
    implements MayReturnEmptyBags, BatchFunction {
  private final boolean isMerge;
  private final String[] arguments;
  private final Definition defined;
  private @Nullable Lookup lookup;

  /** Hadoop runs Pig's cleanup after a failure, and reports what that throws in its place. */
  private @Nullable IOException failure;

  protected JoinFunction(boolean isMerge, String[] arguments) {
    this.isMerge = isMerge;
    this.arguments = arguments.clone();
    try {
      defined = new Definition(arguments);
    } catch (IOException e) {
      throw named(e);
    }
    // For the sake of a LIMIT that may follow.
    Hook.install();
  }

  @Override
  public final Schema outputSchema(@Nullable Schema input) {
    try {
      defined.given(input);
      UDFContext context = UDFContext.getUDFContext();
      if (context.isFrontend() && context.getClientSystemProps() != null) {
        // By the time that Pig asks for the cache's files, it has copied the job's settings.
        Tokens.request(defined.file, context.getClientSystemProps());
      }
      return defined.output("joined");
    } catch (IOException | CloneNotSupportedException e) {
      throw named(new IOException(e.getMessage(), e));
    }
  }

  @Override
  public final LoadCaster getLoadCaster() {
    return new Utf8StorageConverter();
  }

  /** Pig asks this as it compiles the script, which is when a relative path has its meaning. */
  @Override
  public final List<String> getCacheFiles() {
    try {
      Configuration conf = conf();
      Path directory = FileSystem.get(conf).getWorkingDirectory();
      Load load =
          withItsFiles(
              new Load(LoadFunc.getAbsolutePath(defined.file, directory), defined.dialect), conf);
      // A sorted file is large, and each task reads little of it.
      if (!isMerge) {
        load.cache(conf);
      }
      shared().put("load", load);
      return load.cacheFiles();
    } catch (IOException e) {
      throw named(e);
    }
  }

  private static Load withItsFiles(Load load, Configuration conf) throws IOException {
    try {
      return load.fix(conf);
    } catch (IOException e) {
      throw new IOException(
          e.getMessage() + ". If the script itself stores it, put EXEC after that STORE", e);
    }
  }

  @Override
  public final DataBag exec(Tuple key) throws IOException {
    if (failure == null) {
      try {
        return (lookup != null ? lookup : open()).find(key);
      } catch (IOException e) {
        failure = e;
      } catch (RuntimeException | Error e) {
        failure = new IOException(getClass().getName() + " failed: " + e, e);
      }
    }
    throw failure;
  }

  @Override
  public final byte @Nullable [] compute(List<ValueEncoding> encodings, byte[] keys)
      throws IOException {
    try {
      return (lookup != null ? lookup : open()).find(encodings, keys);
    } catch (IOException e) {
      failure = e;
      throw named(e);
    }
  }

  private Lookup open() throws IOException {
    Load load = (Load) shared().get("load");
    if (load == null) {
      throw new IOException("its file was not announced. Call it from a Pig script");
    }
    Configuration conf = conf();
    LookupPlan plan = new LookupPlan(isMerge, defined, defined.given(getInputSchema()), load, conf);
    Lookup opened = new Lookup(plan, conf);
    lookup = opened;
    if (verifies()) {
      opened.verify();
    }
    return opened;
  }

  /** A search would pass over disorder, so one task reads all keys, even if it has no calls. */
  private boolean verifies() {
    return isMerge && conf().getInt(PigConstants.TASK_INDEX, 0) == 0;
  }

  @Override
  public final void finish() {
    try {
      if (lookup == null && failure == null && verifies()) {
        open();
      }
    } catch (IOException e) {
      throw named(e);
    } finally {
      OpenStages.closeThisThreads();
    }
  }

  private Properties shared() {
    return UDFContext.getUDFContext().getUDFProperties(getClass(), arguments);
  }

  private static Configuration conf() {
    UDFContext context = UDFContext.getUDFContext();
    return context.isFrontend()
        ? ConfigurationUtil.toConfiguration(context.getClientSystemProps())
        : context.getJobConf();
  }

  private UncheckedIOException named(IOException e) {
    return new UncheckedIOException(getClass().getName() + ": " + e.getMessage(), e);
  }
}
