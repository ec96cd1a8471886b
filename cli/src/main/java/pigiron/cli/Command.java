package pigiron.cli;

import java.io.IOException;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.pig.impl.PigContext;
import org.apache.pig.scripting.ScriptEngine;
import org.apache.pig.tools.pigstats.PigStats;
import pigiron.cli.compare.Compare;
import pigiron.cli.script.Request;
import pigiron.cli.survey.Survey;

/**
 * Where {@code bin/pigiron} enters Java. Pig's {@code -g} option hands a script engine a context
 * with all of the installation's settings, which a main class of our own would have to work out.
 */
public final class Command extends ScriptEngine {
  @Override
  protected Map<String, List<PigStats>> main(PigContext pig, String file) throws IOException {
    Request request = new Request(Paths.get(file), pig);
    switch (request.one("step")) {
      case "survey":
        Survey.run(request);
        break;
      case "pigiron":
        new Compare(request).runWithPigiron();
        break;
      default:
        new Compare(request).runOnStockAndReport();
    }
    return Collections.emptyMap();
  }

  @Override
  public void registerFunctions(String path, String namespace, PigContext pig) throws IOException {
    throw new IOException("The pigiron command is no language for functions");
  }

  @Override
  protected Map<String, Object> getParamsFromVariables() {
    return Collections.emptyMap();
  }

  @Override
  protected String getScriptingLang() {
    return "pigiron";
  }
}
