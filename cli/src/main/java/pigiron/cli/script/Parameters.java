package pigiron.cli.script;

import java.io.IOException;
import java.util.HashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.runtime.tree.Tree;
import org.apache.pig.impl.PigContext;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.tools.parameters.ParameterSubstitutionException;
import org.apache.pig.tools.parameters.PreprocessorContext;

/** Pig's parameter substitution, except that a command in backticks is never run. */
final class Parameters extends PreprocessorContext {
  private static final Pattern UNDEFINED = Pattern.compile("Undefined parameter : (\\w+)");
  private static final Pattern DECLARED_COMMAND = Pattern.compile("(?is)%(declare|default).*`");

  private final Session session;

  /** Those of the command line. The context's own change with each {@code run} or {@code exec}. */
  private final Iterable<String> given;

  private Parameters(Session session) {
    super(50);
    this.session = session;
    given = session.getPigContext().getParams();
  }

  static void install(Session session) throws IOException {
    PigContext pig = session.getPigContext();
    try {
      Session.field(PigContext.class, "preprocessorContext").set(pig, new Parameters(session));
    } catch (ReflectiveOperationException e) {
      throw new IOException("this version of Pig cannot be kept from running commands", e);
    }
    pig.macros = new ImportedFiles();
  }

  /**
   * Pig expands a macro with a preprocessor of its own, which cannot be replaced. Any declaration
   * that is left in a statement after substitution is in a macro's body, and would reach that one.
   */
  static void checkMacros(String statements) {
    if (DECLARED_COMMAND.matcher(statements).find()) {
      throw new IllegalArgumentException("a macro declares a parameter by a shell command");
    }
  }

  @Override
  public void processShellCmd(String name, String command, Boolean overwrites)
      throws ParameterSubstitutionException, FrontendException {
    if (!overwrites && paramval_containsKey(name)) {
      return;
    }
    for (String assignment : given) {
      if (assignment.startsWith(name + "=") && !assignment.contains("`")) {
        processOrdLine(name, assignment.substring(name.length() + 1).replaceAll("^'(.*)'$", "$1"));
        return;
      }
    }
    paramval_put(name, session.standIn(name, "comes from the shell command " + command));
  }

  @Override
  public String substitute(String line, String parent) throws ParameterSubstitutionException {
    try {
      return super.substitute(line, parent);
    } catch (ParameterSubstitutionException e) {
      Matcher undefined = UNDEFINED.matcher(String.valueOf(e.getMessage()));
      if (!undefined.find()) {
        throw e;
      }
      try {
        paramval_put(undefined.group(1), session.standIn(undefined.group(1), "has no value"));
      } catch (FrontendException refusal) {
        throw new IllegalArgumentException(refusal);
      }
      return substitute(line, parent);
    }
  }

  /** Pig puts each file of an IMPORT here, before it expands any macro of it. */
  private static final class ImportedFiles extends HashMap<String, Tree> {
    @Override
    public Tree put(String file, Tree statements) {
      checkMacros(statements.toStringTree());
      return super.put(file, statements);
    }
  }
}
