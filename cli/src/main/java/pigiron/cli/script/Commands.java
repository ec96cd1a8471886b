package pigiron.cli.script;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.util.List;
import org.apache.pig.backend.datastorage.DataStorage;
import org.apache.pig.impl.PigContext;
import org.apache.pig.impl.io.FileLocalizer;
import org.apache.pig.impl.io.InterStorage;
import org.apache.pig.tools.grunt.GruntParser;
import org.apache.pig.tools.pigscript.parser.ParseException;
import org.jspecify.annotations.Nullable;

/**
 * Grunt, with each command that could change anything left out. Grunt runs the STOREs so far before
 * most such commands, and so does this, so that the script keeps its jobs.
 */
final class Commands extends GruntParser {
  /** A DUMP becomes a STORE into this, followed by its line and its alias. */
  private static final String DUMP = "DUMP-";

  /** The commands of {@code fs} that put no rows anywhere. */
  private static final String WRITES_NO_ROWS =
      "-(rm|rmr|rmdir|mkdir|touchz|chmod|chown|chgrp|setrep|ls|lsr|du|dus|count|stat|test|cat|text|tail)";

  private final Session session;

  Commands(String script, Session session) {
    super(new StringReader(script), session);
    this.session = session;
    setInteractive(false);
  }

  private void endBatch() throws IOException {
    try {
      // This is "exec" without a script.
      super.processScript(null, true, null, null);
    } catch (ParseException e) {
      throw new IOException(e);
    }
  }

  private void skip(boolean mayWrite, String command, String... arguments) throws IOException {
    endBatch();
    session.skipped((command + " " + String.join(" ", arguments)).trim(), mayWrite);
  }

  @Override
  protected void processPig(String statement) throws IOException {
    Parameters.checkMacros(statement);
    super.processPig(statement);
  }

  @Override
  protected void processSet(String name, String value) throws IOException, ParseException {
    if (!session.isFixed(name)) {
      super.processSet(name, value);
    }
  }

  /** Grunt's own would read the other script with a parser that runs every command. */
  @Override
  protected void processScript(
      @Nullable String script, boolean isExec, List<String> values, List<String> files)
      throws IOException, ParseException {
    if (script == null) {
      endBatch();
      return;
    }
    PigContext pig = session.getPigContext();
    pig.getPreprocessorContext().paramScopePush();
    try (InputStream in =
        new FileInputStream(FileLocalizer.fetchFile(pig.getProperties(), script).file)) {
      // Unless it shares this batch, the script gets one of its own, which is run at its end.
      new Commands(session.substitute(in, values, files), session).parseStopOnError(!isExec);
    }
    pig.getPreprocessorContext().paramScopePop();
  }

  @Override
  protected void processDump(@Nullable String alias) throws IOException {
    endBatch();
    String name = DUMP + getLineNumber() + (alias == null ? "" : "-" + alias);
    processPig(
        String.format(
            "STORE %s INTO '%s' USING %s();",
            alias == null ? "@" : alias, name, InterStorage.class.getName()));
    endBatch();
  }

  /** The directory need not exist, since a command that was skipped may have been to make it. */
  @Override
  protected void processCD(@Nullable String path) throws IOException {
    if (path == null) {
      super.processCD(null);
    } else {
      endBatch();
      DataStorage files = session.getPigContext().getDfs();
      files.setActiveContainer(files.asContainer(path));
    }
  }

  @Override
  protected void processFsCommand(String[] words) throws IOException {
    skip(words.length > 0 && !words[0].matches(WRITES_NO_ROWS), "fs", words);
  }

  @Override
  protected void processShCommand(String[] words) throws IOException {
    skip(true, "sh", words);
  }

  @Override
  protected void processSQLCommand(String command) throws IOException {
    skip(true, command);
  }

  @Override
  protected void processRemove(String path, @Nullable String force) throws IOException {
    skip(false, force == null ? "rm" : "rmf", path);
  }

  @Override
  protected void processMkdir(String path) throws IOException {
    skip(false, "mkdir", path);
  }

  @Override
  protected void processMove(String from, String to) throws IOException {
    skip(true, "mv", from, to);
  }

  @Override
  protected void processCopy(String from, String to) throws IOException {
    skip(true, "cp", from, to);
  }

  @Override
  protected void processCopyToLocal(String from, String to) throws IOException {
    skip(true, "copyToLocal", from, to);
  }

  @Override
  protected void processCopyFromLocal(String from, String to) throws IOException {
    skip(true, "copyFromLocal", from, to);
  }

  @Override
  protected void processKill(String job) {
    session.skipped("kill " + job, false);
  }

  @Override
  protected void processCat(String path) throws IOException {
    endBatch();
  }

  @Override
  protected void processLS(String path) throws IOException {
    endBatch();
  }

  @Override
  protected void processDescribe(String alias) {}

  /** EXPLAIN can write files and read another script. */
  @Override
  protected void processExplain(
      String alias,
      String script,
      boolean isVerbose,
      String format,
      String target,
      List<String> values,
      List<String> files) {}

  /** ILLUSTRATE runs the script on samples. */
  @Override
  protected void processIllustrate(
      String alias, String script, String target, List<String> values, List<String> files) {}
}
