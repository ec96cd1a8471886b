package pigiron.cli.script;

import static java.nio.charset.Charset.defaultCharset;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.lang.reflect.Field;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.apache.commons.logging.LogFactory;
import org.apache.pig.PigConfiguration;
import org.apache.pig.PigException;
import org.apache.pig.PigServer;
import org.apache.pig.backend.datastorage.ContainerDescriptor;
import org.apache.pig.impl.PigContext;
import org.apache.pig.impl.io.FileLocalizer;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.impl.util.LogUtils;
import org.apache.pig.impl.util.Utils;
import org.apache.pig.tools.pigscript.parser.ParseException;
import org.apache.pig.tools.pigstats.ScriptState;

/**
 * Takes one script through Pig's own parser, without running any of its shell or file commands. A
 * subclass decides what becomes of the plans, by overriding {@link #launchPlan}. Make each session
 * within {@link #isolated}.
 */
public abstract class Session extends PigServer {
  private final Set<String> fixedSettings = new HashSet<>();

  @SuppressWarnings("this-escape")
  protected Session(Request request, boolean hasPigiron) throws IOException {
    super(copy(request.pig));
    // With this setting, merely parsing a LOAD may move files.
    fix("pigiron.overwrite.restore", "false");
    if (hasPigiron) {
      super.registerJar(request.one("jar"));
      pigContext.getProperties().putIfAbsent(PigConfiguration.PIG_DEFAULT_LOAD_FUNC, "PigStorage");
    } else {
      // The jar may still get in, under another name or on the installation's class path.
      fix("pigiron.enabled", "false");
    }
  }

  private static PigContext copy(PigContext original) throws IOException {
    PigContext.setClassLoader(original.createCl(null));
    Thread.currentThread().setContextClassLoader(PigContext.getClassLoader());
    PigContext copy =
        new PigContext(original.getExecType(), (Properties) original.getProperties().clone());
    copy.setParams(original.getParams());
    copy.setParamFiles(original.getParamFiles());
    copy.setLog4jProperties(original.getLog4jProperties());
    // A new thread inherits this, and it would name the original context.
    ScriptState.start(copy.getExecutionEngine().instantiateScriptState());
    return copy;
  }

  /** Is told of a command that was not run, and whether it might have made files to be loaded. */
  protected abstract void skipped(String command, boolean mayWrite);

  /** The value of a parameter that is not given, or that only a shell command could give. */
  protected abstract String standIn(String parameter, String problem) throws FrontendException;

  /** Sets a property, and ignores any SET of it. */
  protected final void fix(String name, String value) {
    fixedSettings.add(name);
    pigContext.getProperties().setProperty(name, value);
  }

  final boolean isFixed(String name) {
    return fixedSettings.contains(name);
  }

  /** The command decides which Pigiron a script has, if any. */
  @Override
  public void registerJar(String name) throws IOException {
    if (!name.matches("(.*/)?pigiron(-\\d[^/]*)?\\.jar")) {
      super.registerJar(name);
    }
  }

  public final void read(String script) throws IOException, ParseException {
    Parameters.install(this);
    File file = FileLocalizer.fetchFile(pigContext.getProperties(), script).file;
    ScriptState.get().setFileName(script);
    setJobName("pigiron " + file.getName());
    ContainerDescriptor directory = pigContext.getDfs().getActiveContainer();
    try (InputStream in =
        Utils.getCompositeStream(new FileInputStream(file), pigContext.getProperties())) {
      String text = substitute(in, pigContext.getParams(), pigContext.getParamFiles());
      new Commands(text, this).parseStopOnError();
    } finally {
      // Hadoop shares a file system, and so the effect of a cd, with the next script.
      pigContext.getDfs().setActiveContainer(directory);
      shutdown();
    }
  }

  final String substitute(InputStream script, List<String> values, List<String> files)
      throws IOException {
    return pigContext.doParamSubstitution(
        new BufferedReader(new InputStreamReader(script, defaultCharset())), values, files);
  }

  /**
   * Runs a task on a new thread, because Pig keeps much of a script's state in the thread. Whatever
   * goes wrong is thrown as one line for the user, and logged in full.
   */
  public static <T> T isolated(Callable<T> task) throws IOException {
    FutureTask<T> result = new FutureTask<>(task);
    new Thread(result, "script").start();
    try {
      return result.get();
    } catch (ExecutionException | InterruptedException e) {
      LogFactory.getLog(Session.class).error("The script failed", e);
      Throwable cause = e.getCause() == null ? e : e.getCause();
      PigException innermost = LogUtils.getPigException(cause);
      String message = (innermost == null ? cause : innermost).getMessage();
      throw new IOException(
          (message == null ? cause.toString() : message).trim().replaceAll("\\s+", " "), e);
    }
  }

  /** One of Pig's private fields. */
  protected static Field field(Class<?> owner, String name) throws NoSuchFieldException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
