package pigiron.quirks;

import org.apache.pig.PigConfiguration;
import org.apache.pig.impl.PigContext;
import pigiron.settings.Settings;
import pigiron.translate.Script;

/**
 * On Tez, Pig sizes some reducers late, and in doing so turns a broadcast to them into a shuffle,
 * which fails the job. So that is off for a plan with a broadcast.
 */
public final class GraceParallelism {
  private static final String SETTING = PigConfiguration.PIG_TEZ_GRACE_PARALLELISM;

  /** Hadoop ignores the case, which tells this from a user's own value. */
  private static final String SUSPENDED = "faLSE";

  private GraceParallelism() {}

  public static void suspend(Script script) {
    if (Settings.isTez(script.conf) && script.conf.getBoolean(SETTING, true)) {
      script.pig.getProperties().setProperty(SETTING, SUSPENDED);
    }
  }

  /** Undoes what was done for an earlier plan. */
  public static void resume(PigContext pig) {
    pig.getProperties().remove(SETTING, SUSPENDED);
  }
}
