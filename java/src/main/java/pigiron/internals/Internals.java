package pigiron.internals;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.map.WrappedMapper;
import org.apache.hadoop.mapreduce.task.MapContextImpl;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.pig.LoadCaster;
import org.apache.pig.LoadFunc;
import org.apache.pig.ResourceSchema.ResourceFieldSchema;
import org.apache.pig.backend.hadoop.executionengine.HExecutionEngine;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.PigSplit;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.ProgressableReporter;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PhysicalOperator;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.PigProgressable;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.expressionOperators.POCast;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POForEach;
import org.apache.pig.backend.hadoop.executionengine.tez.TezSessionManager;
import org.apache.pig.impl.PigContext;
import org.apache.pig.tools.pigstats.InputStats;
import org.apache.pig.tools.pigstats.JobStats;
import org.apache.pig.tools.pigstats.PigStatusReporter;
import org.apache.pig.tools.pigstats.ScriptState;
import org.apache.tez.client.TezClient;
import org.jspecify.annotations.Nullable;

/**
 * Everything that Pigiron reaches in Pig and MapReduce by reflection or through a deprecated
 * method.
 */
public final class Internals {
  private Internals() {}

  /** Makes {@code engine} the context's engine, with the state of the one that it replaces. */
  public static void replaceEngine(PigContext context, HExecutionEngine engine) {
    for (String name : Arrays.asList("ds", "launcher")) {
      set(
          HExecutionEngine.class,
          name,
          engine,
          get(HExecutionEngine.class, name, context.getExecutionEngine()));
    }
    set(PigContext.class, "executionEngine", context, engine);
  }

  /** Where Pig keeps each thread's script state. */
  @SuppressWarnings("unchecked")
  public static InheritableThreadLocal<ScriptState> scriptStates() {
    return (InheritableThreadLocal<ScriptState>) get(ScriptState.class, "tss", null);
  }

  public static void replaceScriptStates(InheritableThreadLocal<ScriptState> states) {
    set(ScriptState.class, "tss", null, states);
  }

  /** The schema that a cast converts to. */
  public static ResourceFieldSchema schema(POCast cast) {
    return (ResourceFieldSchema) get(POCast.class, "fieldSchema", cast);
  }

  /** How many nulls an item of a GENERATE flattens a null into. Pig 0.17 always gives one. */
  public static int nullsOfFlatten(POForEach foreach, int item) {
    boolean pads =
        Arrays.stream(POForEach.class.getDeclaredFields())
            .anyMatch(field -> field.getName().equals("flattenNumFields"));
    int[] widths = pads ? (int[]) get(POForEach.class, "flattenNumFields", foreach) : null;
    return widths == null ? 1 : Math.max(1, widths[item]);
  }

  /** Stops the Tez sessions with such settings that Pig is keeping for the next DAG. */
  public static void stopIdleTezSessions(Predicate<Configuration> isUnwanted) {
    Lock lock = ((ReadWriteLock) get(TezSessionManager.class, "sessionPoolLock", null)).writeLock();
    lock.lock();
    try {
      List<?> pool = (List<?>) get(TezSessionManager.class, "sessionPool", null);
      for (Object session : new ArrayList<>(pool)) {
        Class<?> type = session.getClass();
        if (!(Boolean) get(type, "inUse", session)
            && isUnwanted.test((Configuration) get(type, "config", session))) {
          pool.remove(session);
          ((TezClient) get(type, "session", session)).stop();
        }
      }
    } catch (Exception e) {
      // Naming TezException here would keep this class from loading where there is no Tez.
      throw new IllegalStateException("an earlier script's Tez session did not stop", e);
    } finally {
      lock.unlock();
    }
  }

  /** Lists one more input in a job's summary. */
  @SuppressWarnings("unchecked")
  public static void addInput(JobStats job, InputStats input) {
    ((List<InputStats>) get(JobStats.class, "inputs", job)).add(input);
  }

  /** Whether one of stock's options, such as {@code tagFile}, is on. */
  public static boolean hasOption(org.apache.pig.builtin.PigStorage storage, String name) {
    return (Boolean) get(org.apache.pig.builtin.PigStorage.class, name, storage);
  }

  /** Which columns are left after pruning; null for all. {@code owner} does the reading. */
  public static boolean @Nullable [] requiredColumns(Class<?> owner, LoadFunc loader) {
    return (boolean[]) get(owner, "mRequiredColumns", loader);
  }

  /** A field that {@code owner}, one of Pig's or Piggybank's classes, declares. */
  public static Object loaderField(Class<?> owner, String name, LoadFunc loader) {
    return get(owner, name, loader);
  }

  /** What converts the cast's bytearrays; null if Pig cannot tell where they come from. */
  public static @Nullable LoadCaster caster(POCast cast) {
    return (LoadCaster) get(POCast.class, "caster", cast);
  }

  /** This thread's task, once it has had its first row. */
  public static @Nullable TaskAttemptContext currentMapReduceTask() {
    PigProgressable reporter = PhysicalOperator.getReporter();
    return reporter instanceof ProgressableReporter
        ? (TaskAttemptContext) get(ProgressableReporter.class, "rep", reporter)
        : null;
  }

  /**
   * MapReduce asks how far a reader is only between records, and to it a split is one record. A
   * task that seems to stand at 0% would be run a second time by speculation.
   */
  public static void reportMapProgress() throws IOException {
    TaskAttemptContext task = currentMapReduceTask();
    if (!(task instanceof WrappedMapper.Context)) {
      return;
    }
    Object inner = get(WrappedMapper.Context.class, "mapContext", task);
    Object reporter = get(TaskAttemptContextImpl.class, "reporter", inner);
    if (reporter instanceof Task.TaskReporter) {
      RecordReader<?, ?> reader = (RecordReader<?, ?>) get(MapContextImpl.class, "reader", inner);
      try {
        ((Task.TaskReporter) reporter).setProgress(reader.getProgress());
      } catch (InterruptedException e) {
        throw new InterruptedIOException("the task was interrupted");
      }
    }
  }

  public static int inputIndex(PigSplit split) {
    return (Integer) get(PigSplit.class, "inputIndex", split);
  }

  @SuppressWarnings("deprecation")
  public static long counterValue(String group, String name) {
    Counter counter = PigStatusReporter.getInstance().getCounter(group, name);
    return counter == null ? 0 : counter.getValue();
  }

  private static Object get(Class<?> owner, String name, @Nullable Object instance) {
    try {
      return field(owner, name).get(instance);
    } catch (ReflectiveOperationException e) {
      throw unknownPig(e);
    }
  }

  private static void set(Class<?> owner, String name, @Nullable Object instance, Object value) {
    try {
      field(owner, name).set(instance, value);
    } catch (ReflectiveOperationException e) {
      throw unknownPig(e);
    }
  }

  private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  private static IllegalStateException unknownPig(ReflectiveOperationException cause) {
    return new IllegalStateException(
        "this release of Pig is not supported; use 0.17 or 0.18: " + cause, cause);
  }
}
