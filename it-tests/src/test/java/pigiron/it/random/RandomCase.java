package pigiron.it.random;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import pigiron.it.harness.Script;

/** A script of joins and other operators, with its tables and settings, all drawn from one seed. */
final class RandomCase {
  private static final int MOST_COLUMNS = 24;
  private static final int MOST_CHARACTERS_SHOWN = 1500;

  private final Dice dice;
  private final Draft draft = new Draft();
  private final Tables tables;
  private final Operators operators;
  private final Joins joins;
  private final List<Relation> usable = new ArrayList<>();
  private final Map<String, Object> settings = new LinkedHashMap<>();
  private final String text;

  RandomCase(long seed) {
    dice = new Dice(seed);
    tables = new Tables(dice, draft);
    operators = new Operators(dice, draft);
    joins = new Joins(dice, draft, tables, operators);
    for (int left = dice.pick(1, 2, 2, 3, 3, 4); left > 0; left--) {
      Relation joined = dice.percent(15) ? joins.merge() : join();
      // Without a schema, typed fields pass for bytearrays, and stock's keys and casts go astray.
      boolean honest = joined.hasSchema || joined.columns.stream().allMatch(Column::isUntyped);
      if (honest) {
        usable.add(reworked(joined));
      }
    }
    text = draft.finish(usable.stream().filter(unused -> dice.percent(10)).collect(toList()));
    chooseSettings();
  }

  private Relation join() {
    List<Relation> inputs = new ArrayList<>();
    for (int left = dice.pick(2, 2, 2, 2, 3); left > 0; left--) {
      Relation input = input();
      // A self-join needs a second alias.
      inputs.add(
          dice.below(inputs.size() + 1), inputs.contains(input) ? operators.project(input) : input);
    }
    return joins.isLarge(inputs) || Joins.sharedKinds(inputs).isEmpty()
        ? join()
        : joins.unordered(inputs);
  }

  /** A new table, the newest relation, or any earlier one. */
  private Relation input() {
    Relation source;
    if (usable.isEmpty() || dice.percent(50)) {
      source = tables.unsorted();
    } else {
      source = dice.percent(60) ? usable.get(usable.size() - 1) : dice.pick(usable);
    }
    Relation input = reworked(source);
    if (dice.percent(25)) {
      usable.add(0, input);
    }
    return input;
  }

  private Relation reworked(Relation relation) {
    int choice = dice.below(100);
    if (choice < 18 || relation.columns.size() > MOST_COLUMNS) {
      return reworked(operators.project(relation));
    } else if (choice < 32) {
      return reworked(operators.filter(relation));
    } else if (choice < 35) {
      return operators.split(relation);
    } else if (choice < 38) {
      return operators.group(relation);
    } else if (choice < 41) {
      return operators.distinct(relation);
    } else if (choice < 43) {
      return operators.flatten(relation);
    } else if (choice < 47) {
      return operators.union(relation, dice.percent(30) ? relation : tables.unsorted());
    }
    return relation;
  }

  private void chooseSettings() {
    int largest =
        tables.files.values().stream()
            .mapToInt(file -> file.getBytes(UTF_8).length)
            .max()
            .orElse(0);
    if (dice.percent(50)) {
      settings.put(
          "mapreduce.input.fileinputformat.split.maxsize",
          largest / 4 + 1 + dice.below(largest / 2 + 1));
      settings.put("pig.splitCombination", dice.percent(25));
    }
    if (dice.percent(50)) {
      settings.put("pigiron.broadcast", 0);
    }
    if (dice.percent(50)) {
      settings.put("pigiron.memory", dice.pick("64k", "64k", "256k", "4m"));
    }
    if (dice.percent(30)) {
      settings.put("pig.skewedjoin.reduce.memusage", dice.pick("0.00001", "0.01"));
    }
  }

  /** Stock runs every join as a plain one: it refuses some of the others, and gets some wrong. */
  Script script() {
    Script script =
        Script.script(text)
            .stockScript(text.replaceAll(" USING '[a-z-]+'", ""))
            .allowingFewerWarnings();
    tables.files.forEach(script::file);
    settings.forEach(script::set);
    return tables.files.containsValue("") ? script.readingNoRows() : script;
  }

  @Override
  public String toString() {
    StringBuilder report = new StringBuilder();
    settings.forEach((property, value) -> report.append("SET " + property + " '" + value + "';\n"));
    report.append(text).append('\n');
    tables.files.forEach(
        (name, file) -> {
          report.append("---- " + name + ", " + file.length() + " characters\n");
          report.append(
              file.length() > MOST_CHARACTERS_SHOWN ? file.substring(0, 200) + "...\n" : file);
        });
    return report.toString();
  }
}
