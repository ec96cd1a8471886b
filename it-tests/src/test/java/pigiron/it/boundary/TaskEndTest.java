package pigiron.it.boundary;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static pigiron.it.harness.Script.script;

import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.apache.pig.PigServer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pigiron.it.harness.Everywhere;
import pigiron.it.harness.Platform;
import pigiron.it.harness.Run;
import pigiron.it.harness.Script;
import pigiron.runtime.OpenStages;

/** A task that ends in one of Pig's operators, with a join and a UDF's table open, frees both. */
@Everywhere
class TaskEndTest {
  private final OpenHandles handles;

  TaskEndTest(@TempDir Path directory) throws Exception {
    handles = new OpenHandles(new Stages(directory, 10));
  }

  @BeforeEach
  void forgetEarlierCalls() {
    Stop.called = new CompletableFuture<>();
  }

  private static String[] stopping(String in, boolean waits) {
    return new String[] {
      "DEFINE j pigiron.ReplicatedJoin('" + in + "/n', 'k:int', 'k');",
      "a = LOAD '" + in + "/n' USING PigStorage() AS (k:int);",
      "b = LOAD '" + in + "/n' USING PigStorage() AS (k:int);",
      "c = JOIN a BY k, b BY k USING 'replicated';",
      "d = FOREACH c GENERATE FLATTEN(j(a::k)), FLATTEN("
          + Stop.class.getName()
          + "("
          + waits
          + "));"
    };
  }

  private static Script withInput(String... lines) {
    return script(lines).file("n", "1\n2\n");
  }

  @Test
  void whenItFails() throws Exception {
    String text = String.join("\n", stopping("$in", false));
    withInput(text, "STORE d INTO '$out';").failsWith("JOIN c: native");
    assertTrue(Stop.called.isDone());
    awaitRelease();
  }

  @Test
  void whenItIsKilled() throws Exception {
    CompletableFuture<PigServer> running = new CompletableFuture<>();
    CompletableFuture<Thread> client = new CompletableFuture<>();
    FutureTask<Integer> killer =
        new FutureTask<>(() -> {
          Stop.called.get();
          int held = stagesOfTasks();
          running.get().getPigContext().getExecutionEngine().kill();
          if (Platform.isTez()) {
            // Pig would wait for ever on the session that it has just stopped.
            client.get().interrupt();
          }
          return held;
        });
    new Thread(killer).start();
    Run run =
        withInput("")
            .then((server, directory) -> {
              running.complete(server);
              client.complete(Thread.currentThread());
              server.setBatchOn();
              server.registerQuery(String.join("\n", stopping(directory + "/in", true)));
              server.registerQuery("STORE d INTO '" + directory + "/out';");
              server.executeBatch();
            })
            .run();
    assertTrue(Stop.called.isDone(), run::log);
    assertTrue(killer.get() > 0);
    awaitRelease();
  }

  /** Rust cannot be asked while the user's function blocks inside a stage. */
  private static int stagesOfTasks() throws ReflectiveOperationException {
    Field owners = OpenStages.class.getDeclaredField("OWNERS");
    owners.setAccessible(true);
    return ((Map<?, ?>) owners.get(null)).size();
  }

  /** The task's thread may end a little after its job. */
  private void awaitRelease() throws Exception {
    for (int tries = 0; tries < 600 && (stagesOfTasks() > 0 || handles.count() > 0); tries++) {
      Thread.sleep(50);
    }
    assertEquals(0, stagesOfTasks());
    assertEquals(0, handles.count());
  }
}
