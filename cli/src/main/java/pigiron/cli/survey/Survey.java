package pigiron.cli.survey;

import static java.nio.file.FileVisitOption.FOLLOW_LINKS;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import pigiron.cli.script.Request;
import pigiron.cli.script.Session;
import pigiron.plan.Json;

/** {@code pigiron survey}: a row for each script, and the commonest obstacles. */
public final class Survey {
  private static final int OBSTACLES_SHOWN = 10;

  private Survey() {}

  public static void run(Request request) throws IOException {
    List<String> scripts = scripts(request);
    if (scripts.isEmpty()) {
      request.answer(2, singletonList("There is no *.pig file there."));
      return;
    }
    List<Findings> all = new ArrayList<>();
    for (String script : scripts) {
      request.showProgress("[" + (all.size() + 1) + "/" + scripts.size() + "] " + script);
      Findings findings = new Findings(script);
      try {
        Session.isolated(() -> {
          new Compilation(request, findings).read(script);
          return null;
        });
      } catch (IOException e) {
        findings.error = e.getMessage();
      }
      all.add(findings);
    }
    // On Tez a script is nearly always one job, and its vertices say more.
    String unit = request.pig.getExecType().name().startsWith("TEZ") ? "vertices" : "jobs";
    request.answer(
        all.stream().allMatch(findings -> findings.error == null) ? 0 : 1,
        request.has("json") ? json(all, unit) : table(all, unit));
  }

  private static List<String> scripts(Request request) throws IOException {
    List<String> scripts = new ArrayList<>();
    for (String name : request.all("script")) {
      if (Files.isDirectory(Paths.get(name))) {
        try (Stream<Path> files = Files.walk(Paths.get(name), FOLLOW_LINKS)) {
          files.map(Path::toString).filter(f -> f.endsWith(".pig")).sorted().forEach(scripts::add);
        }
      } else {
        scripts.add(name);
      }
    }
    return scripts;
  }

  /** Only a script's first obstacle counts, since the later ones often follow from it. */
  private static List<Map.Entry<String, Long>> obstacles(List<Findings> all) {
    return all.stream()
        .filter(findings -> findings.error == null)
        .flatMap(findings -> findings.leftToPig().limit(1))
        .collect(groupingBy(op -> op.kind + ": " + op.reason, TreeMap::new, counting()))
        .entrySet()
        .stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .collect(toList());
  }

  private static List<String> json(List<Findings> all, String unit) {
    List<Object> obstacles = new ArrayList<>();
    obstacles(all)
        .forEach(o -> obstacles.add(Json.object("obstacle", o.getKey(), "scripts", o.getValue())));
    List<Object> scripts = all.stream().map(Findings::json).collect(toList());
    return singletonList(
        Json.write(Json.object("unit", unit, "scripts", scripts, "obstacles", obstacles)));
  }

  private static List<String> table(List<Findings> all, String unit) {
    int width = all.stream().mapToInt(findings -> findings.script.length()).reduce(6, Math::max);
    String row = "%-" + width + "s  %7s  %14s  %7s  %s";
    List<String> lines = new ArrayList<>();
    lines.add(String.format(row, "Script", "Native", "Stock " + unit, "Pigiron", "Remarks"));
    int failed = 0;
    int whole = 0;
    for (Findings one : all) {
      if (one.error != null) {
        failed++;
        lines.add(String.format(row, one.script, "-", "-", "-", "Does not compile: " + one.error));
      } else {
        whole += !one.operators.isEmpty() && one.leftToPig().count() == 0 ? 1 : 0;
        lines.add(
            String.format(row, one.script, one.share(), one.stockJobs, one.jobs, one.remarks())
                .replaceFirst(" +$", ""));
      }
    }
    lines.add("");
    lines.add(
        String.format(
            "Scripts: %d. Wholly native: %d. Not compiled: %d.", all.size(), whole, failed));
    List<Map.Entry<String, Long>> obstacles = obstacles(all);
    if (!obstacles.isEmpty()) {
      lines.add("The commonest first obstacles:");
    }
    obstacles.stream()
        .limit(OBSTACLES_SHOWN)
        .forEach(o -> lines.add(String.format("%5d  %s", o.getValue(), o.getKey())));
    return lines;
  }
}
