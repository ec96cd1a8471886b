package pigiron.cli.survey;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Json;
import pigiron.translate.Report.Placement;

/** What the survey has learnt of one script. */
final class Findings {
  final String script;
  final List<Placement> operators = new ArrayList<>();
  final Set<String> orderDependent = new LinkedHashSet<>();
  final List<String> skipped = new ArrayList<>();

  /** The parameters that had no value, with the ones that they were given. */
  final Map<String, String> standIns = new LinkedHashMap<>();

  int stockJobs;
  int jobs;
  @Nullable String error;

  Findings(String script) {
    this.script = script;
  }

  Stream<Placement> leftToPig() {
    return operators.stream().filter(op -> op.reason != null);
  }

  String share() {
    return (operators.size() - leftToPig().count()) + "/" + operators.size();
  }

  String remarks() {
    List<String> remarks = new ArrayList<>();
    if (stockJobs == 0) {
      remarks.add("It has no STORE or DUMP.");
    }
    leftToPig()
        .limit(1)
        .forEach(
            op -> remarks.add("Left to Pig: " + op.kind + " " + op.alias + ": " + op.reason + "."));
    remark(remarks, "Depends on order: ", orderDependent);
    remark(remarks, "Made-up parameters: ", standIns.keySet());
    return String.join(" ", remarks);
  }

  private static void remark(List<String> remarks, String heading, Collection<String> items) {
    if (!items.isEmpty()) {
      remarks.add(heading + String.join("; ", items) + ".");
    }
  }

  Object json() {
    if (error != null) {
      return Json.object("script", script, "error", error);
    }
    Map<String, @Nullable Object> json = Json.object("script", script, "error", null);
    json.put("operators", operators.stream().map(Findings::json).collect(toList()));
    json.put("firstLeftToPig", leftToPig().findFirst().map(Findings::json).orElse(null));
    json.put("jobs", Json.object("stock", stockJobs, "pigiron", jobs));
    json.put("dependsOnOrder", new ArrayList<>(orderDependent));
    json.put("madeUpParameters", standIns);
    json.put("commandsNotRun", skipped);
    return json;
  }

  private static Object json(Placement op) {
    return Json.object(
        "operator", op.kind, "alias", op.alias, "native", op.reason == null, "reason", op.reason);
  }
}
