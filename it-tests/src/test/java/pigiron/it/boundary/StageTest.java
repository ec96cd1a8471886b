package pigiron.it.boundary;

import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import pigiron.bridge.Stage;
import pigiron.io.FileSource;
import pigiron.it.harness.Platform;
import pigiron.plan.Expr;
import pigiron.plan.PlanBuilder;
import pigiron.values.Type;

/** Misuse and mishaps at the boundary between Java and Rust. */
class StageTest {
  private final Path directory;
  private final Stages stages;

  StageTest(@TempDir Path directory) throws IOException {
    this.directory = directory;
    stages = new Stages(directory, 50_000);
  }

  private static void assertFails(String message, Executable call) {
    IOException failure = assertThrows(IOException.class, call);
    assertTrue(failure.toString().contains(message), failure::toString);
  }

  @Test
  void closingTwiceIsHarmlessAndUseAfterwardsThrows() throws Exception {
    OpenHandles handles = new OpenHandles(stages);
    long before = stages.heldBytes();
    Stage stage = stages.start(stages.selfJoin(), Stages.AMPLE);
    assertNotNull(stage.poll());
    assertTrue(stages.heldBytes() > before);
    assertEquals(1, handles.count());
    stage.close();
    try (Stage later = stages.start(stages.selfJoin(), Stages.AMPLE)) {
      stage.close();
      assertFails("closed", stage::poll);
      assertFails("closed", stage::offerEnd);
      assertFails("closed", stage::verify);
      assertFails("closed", () -> stage.find(new byte[0]));
      assertFails("closed", () -> stage.offerBlock(new byte[0]));
      assertFails("closed", () -> stage.drainCounts((count, more) -> {}));
      assertEquals(stages.rows, Stages.drain(later));
    }
    assertEquals(before, stages.heldBytes());
    assertEquals(0, handles.count());
  }

  @Test
  void aPanicIsAnIoExceptionAndEndsOnlyItsStage() throws IOException {
    PlanBuilder builder = new PlanBuilder();
    Expr given = builder.given(Type.LONG);
    String plan = Stages.write(builder, builder.fromPig(singletonList(given)), given);
    try (Stage stage = Stage.withoutMemory(plan, stages)) {
      stage.offerBlock(new byte[] {1, 2, 3});
      assertFails("native code panicked", stage::poll);
      assertFails("has already failed", stage::poll);
    }
    assertFails("cannot read the plan", () -> Stage.withoutMemory("{", stages));
    stages.run(stages.selfJoin(), Stages.AMPLE);
  }

  @Test
  void whatTheInputStreamThrowsArrivesAsItself() throws IOException {
    Error error = new OutOfMemoryError("in the stream");
    Mishap erring =
        () -> {
          throw error;
        };
    assertSame(error, readingWith(erring));

    IOException broken = new IOException("the disk is gone");
    Throwable named =
        readingWith(() -> {
          throw broken;
        });
    assertSame(broken, named.getCause());
    assertTrue(named.toString().contains("numbers-50000 near byte"), named::toString);
  }

  @Test
  void anInterruptEndsABlockedRead() throws IOException {
    Thread reader = Thread.currentThread();
    Mishap blocking =
        () -> {
          new Thread(reader::interrupt).start();
          try {
            Thread.sleep(Long.MAX_VALUE);
          } catch (InterruptedException e) {
            throw new InterruptedIOException();
          }
        };
    assertEquals(InterruptedIOException.class, readingWith(blocking).getClass());
  }

  @Test
  void anInterruptEndsAReadThatIgnoresIt() throws IOException {
    Mishap slow =
        () -> {
          try {
            // Longer than the engine works between two reports of progress.
            Thread.sleep(Thread.currentThread().isInterrupted() ? 0 : 250);
          } catch (InterruptedException expected) {
            // The flag is set again below.
          }
          Thread.currentThread().interrupt();
        };
    try {
      assertEquals(InterruptedIOException.class, readingWith(slow).getClass());
    } finally {
      assertTrue(Thread.interrupted());
    }
  }

  private interface Mishap {
    void happen() throws IOException;
  }

  /** What a join throws if each read but the first meets a mishap. It must close its files. */
  private Throwable readingWith(Mishap mishap) throws IOException {
    List<FSInputStream> open = new ArrayList<>();
    FileSystem failing =
        new FilterFileSystem(FileSystem.getLocal(stages.conf).getRaw()) {
          @Override
          public FSDataInputStream open(org.apache.hadoop.fs.Path path, int buffer)
              throws IOException {
            return new FSDataInputStream(new Troubled(super.open(path, buffer), mishap, open));
          }
        };
    Stages troubled =
        new Stages(directory, stages.rows) {
          @Override
          public FileSource open(int load, int index, long start, long end) throws IOException {
            org.apache.hadoop.fs.Path path = new org.apache.hadoop.fs.Path(file.toString());
            return new FileSource(conf, failing, path, path.toString(), start, end);
          }
        };
    Throwable thrown;
    try {
      troubled.run(troubled.selfJoin(), Stages.AMPLE);
      thrown = new AssertionError("Nothing was thrown");
    } catch (IOException | OutOfMemoryError e) {
      thrown = e;
    }
    assertEquals(0, open.size());
    return thrown;
  }

  private static final class Troubled extends FSInputStream {
    private final FSDataInputStream in;
    private final Mishap mishap;
    private final List<FSInputStream> open;

    Troubled(FSDataInputStream in, Mishap mishap, List<FSInputStream> open) {
      this.in = in;
      this.mishap = mishap;
      this.open = open;
      open.add(this);
    }

    @Override
    public int read() throws IOException {
      return in.read();
    }

    @Override
    public int read(byte[] bytes, int start, int length) throws IOException {
      if (getPos() > 0) {
        mishap.happen();
      }
      return in.read(bytes, start, length);
    }

    @Override
    public void seek(long offset) throws IOException {
      in.seek(offset);
    }

    @Override
    public long getPos() throws IOException {
      return in.getPos();
    }

    @Override
    public boolean seekToNewSource(long offset) {
      return false;
    }

    @Override
    public void close() throws IOException {
      open.remove(this);
      in.close();
    }
  }

  @Test
  void tasksRunAtOnce() throws Exception {
    OpenHandles handles = new OpenHandles(stages);
    List<Callable<Object>> tasks = new ArrayList<>();
    for (int task = 0; task < 32; task++) {
      long memory = task % 2 == 0 ? Stages.AMPLE : 1 << 20;
      tasks.add(() -> stages.run(stages.selfJoin(), memory));
    }
    ExecutorService threads = Executors.newFixedThreadPool(8);
    try {
      for (Future<Object> task : threads.invokeAll(tasks)) {
        task.get();
      }
    } finally {
      threads.shutdown();
    }
    assertEquals(0, handles.count());
  }

  @Test
  void aSecondClassLoaderRunsStagesOfItsOwn() throws Exception {
    ClassLoader withoutPigiron =
        new ClassLoader(getClass().getClassLoader()) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith("pigiron.")) {
              throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
          }
        };
    URL[] path = {
      Platform.jar().toURI().toURL(), getClass().getProtectionDomain().getCodeSource().getLocation()
    };
    long alone = stages.heldBytes();
    try (Stage stage = stages.start(stages.selfJoin(), Stages.AMPLE);
        URLClassLoader other = new URLClassLoader(path, withoutPigiron)) {
      Stage.Output first = stage.poll();
      assertNotNull(first);
      assertNotSame(Stage.class, other.loadClass(Stage.class.getName()));
      Object held =
          other
              .loadClass(Elsewhere.class.getName())
              .getMethod("heldBytes", Path.class, int.class)
              .invoke(null, directory, stages.rows);
      assertEquals(alone, held);
      assertEquals(stages.rows, first.rows + Stages.drain(stage));
    }
  }

  /** What the second class loader runs. */
  public static final class Elsewhere {
    private Elsewhere() {}

    public static long heldBytes(Path directory, int rows) throws IOException {
      return new Stages(directory, rows).heldBytes();
    }
  }
}
