package pigiron.hook;

import java.io.IOException;
import java.net.URL;
import java.util.Arrays;
import org.apache.pig.impl.PigContext;
import pigiron.internals.Internals;

/**
 * Keeps a script to one copy of our classes where the jar is registered, not on the class path.
 *
 * <p>Pig's command line and PigRunner give each script a new class loader, so a JVM that runs
 * several scripts holds several copies. Threads and Tez sessions outlive a script, and bring its
 * copy into the next.
 */
final class RegisteredJar {
  private static final String OWN_FILE = RegisteredJar.class.getName().replace('.', '/') + ".class";
  private static final boolean IS_ON_CLASS_PATH = hasOurClasses(PigContext.class.getClassLoader());

  private RegisteredJar() {}

  /** Pig remembers for each thread which class a name stands for, from one script to the next. */
  static void keepToOneCopy(PigContext context) throws IOException {
    if (IS_ON_CLASS_PATH) {
      return;
    }
    // This thread has found us through an earlier script's REGISTER, and the tasks would not.
    if (!hasOurClasses(PigContext.getClassLoader())) {
      URL jar = RegisteredJar.class.getProtectionDomain().getCodeSource().getLocation();
      context.addJar(jar, jar.getPath());
    }
    // A later script on this thread must not get some of these from this copy and some from its
    // own.
    for (String name :
        Arrays.asList(
            "PigStorage",
            "NewPigStorage",
            "TextLoader",
            "pigiron.storage.PigStorage",
            "pigiron.hook.ImportedLoader",
            "pigiron.ReplicatedJoin",
            "pigiron.MergeJoin")) {
      PigContext.resolveClassName(name);
    }
  }

  /**
   * In local mode a session's threads read the plan with the class loader of the script that
   * started the session, which has another copy of our classes, or none.
   */
  static void stopEarlierTezSessions(PigContext context) {
    if (!IS_ON_CLASS_PATH && context.getExecType().isLocal()) {
      Internals.stopIdleTezSessions(
          conf -> !PigContext.getClassLoader().equals(conf.getClassLoader()));
    }
  }

  private static boolean hasOurClasses(ClassLoader loader) {
    return loader.getResource(OWN_FILE) != null;
  }
}
