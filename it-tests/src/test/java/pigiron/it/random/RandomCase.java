package pigiron.it.random;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import pigiron.it.harness.Script;

/** A script of joins, groups and sorts, with its tables and settings, all drawn from one seed. */
final class RandomCase {
  private static final int MOST_COLUMNS = 24;
  private static final int MOST_CHARACTERS_SHOWN = 1500;

  private final Dice dice;
  private final Draft draft = new Draft();
  private final Tables tables;
  private final Operators operators;
  private final Joins joins;
  private final Groups groups;
  private final Sorts sorts;
  private final Bags bags;
  private final Layouts layouts = new Layouts();
  private final List<Relation> usable = new ArrayList<>();
  private final Map<String, Object> settings = new LinkedHashMap<>();
  private final String text;

  RandomCase(long seed) {
    dice = new Dice(seed);
    tables = new Tables(dice, draft);
    operators = new Operators(dice, draft);
    joins = new Joins(dice, draft, tables, operators);
    groups = new Groups(dice, draft, operators);
    sorts = new Sorts(dice, draft);
    bags = new Bags(dice, draft, operators);
    for (int left = dice.pick(0, 0, 1, 1, 1, 2, 2, 3); left > 0; left--) {
      Relation joined = dice.percent(15) ? joins.merge() : join();
      // Without a schema, typed fields pass for bytearrays, and stock's keys and casts go astray.
      boolean honest = joined.hasSchema || joined.columns.stream().allMatch(Column::isUntyped);
      if (honest) {
        usable.add(reworked(joined));
      }
    }
    for (int left = usable.isEmpty() ? dice.pick(1, 2) : dice.pick(0, 1, 1); left > 0; left--) {
      end(input());
    }
    if (dice.percent(15)) {
      meeting(dice.pick(0, 0, 1));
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

  /** A join or a COGROUP of independent branches without PARALLEL, which may share a reducer. */
  private Relation meeting(int depth) {
    Relation one = depth > 0 ? meeting(depth - 1) : shuffled(tables.unsorted(), "");
    Relation another = dice.percent(70) ? shuffled(tables.unsorted(), "") : tables.unsorted();
    List<Relation> inputs = dice.percent(50) ? asList(one, another) : asList(another, one);
    return joins.isLarge(inputs) || dice.percent(40)
        ? groups.cogroup(inputs.get(0), inputs.get(1), "")
        : joins.plain(inputs.get(0), inputs.get(1), "");
  }

  /** Adds a shuffle whose rows are only stored, so that its parts and their order can be seen. */
  private void end(Relation input) {
    int parts = dice.pick(1, 2, 3, 4);
    String parallel = dice.percent(80) ? " PARALLEL " + parts : "";
    int choice = dice.below(100);
    if (choice < 12 && input.hasSchema) {
      layouts.partitioned(bags.stored(input, parallel), parallel);
    } else if (choice < 28) {
      layouts.partitioned(groups.aggregate(input, parallel), parallel);
    } else if (choice < 38) {
      layouts.partitioned(groups.distinct(input, parallel), parallel);
    } else if (choice < 50) {
      layouts.partitioned(groups.topOfEachKey(input, parallel), parallel);
    } else if (choice < 56) {
      layouts.partitioned(groups.cogroup(input, tables.unsorted(), parallel), parallel);
    } else if (choice < 66) {
      Relation other = tables.unsorted();
      if (!joins.isLarge(asList(input, other))) {
        layouts.partitioned(joins.plain(input, other, parallel), parallel, 0, 2);
      }
    } else if (choice < 76) {
      List<Integer> keys = sorts.someColumns(input);
      layouts.sortedInOnePart(sorts.order(input, keys, " PARALLEL 1"), keys);
    } else if (choice < 90) {
      layouts.sortedInParts(sorts.order(input, sorts.allColumns(input), " PARALLEL " + parts));
    } else {
      layouts.sortedInOnePart(
          sorts.firstRows(input, " PARALLEL " + (Sorts.STOCK_CAN_LIMIT_AN_ORDER ? parts : 1)),
          sorts.allColumns(input));
    }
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
      return operators.flatten(relation);
    } else if (choice < 41) {
      return operators.union(relation, dice.percent(30) ? relation : tables.unsorted());
    } else if (choice < 55) {
      return shuffled(relation, operators.parallel());
    }
    return relation;
  }

  private Relation shuffled(Relation relation, String parallel) {
    int choice = dice.below(100);
    if (choice < 15 && relation.hasSchema) {
      return bags.nestedAndFlattened(relation, parallel);
    } else if (choice < 21) {
      return groups.semiJoin(relation, tables.unsorted(), parallel);
    } else if (choice < 35) {
      return groups.aggregate(relation, parallel);
    } else if (choice < 50) {
      return groups.distinct(relation, parallel);
    } else if (choice < 60) {
      return groups.topOfEachKey(relation, parallel);
    } else if (choice < 66) {
      return groups.cogroup(relation, tables.unsorted(), parallel);
    } else if (choice < 72) {
      return sorts.order(relation, sorts.someColumns(relation), parallel);
    } else if (choice < 82) {
      return dice.percent(75) ? sorts.firstRows(relation, parallel) : sorts.allRows(relation);
    } else if (choice < 95) {
      return dice.percent(75) ? sorts.rank(relation, parallel) : sorts.rowNumbers(relation);
    }
    return joins.crossWithOneRow(relation, groups.total(tables.unsorted()));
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
          dice.percent(20) ? largest / 10 + 50 : largest / 4 + 50 + dice.below(largest / 2 + 1));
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
    if (dice.percent(10)) {
      settings.put("pigiron.layout", "free");
    }
    // The harness makes these buffers small, to save time. Here they have their default sizes.
    if (dice.percent(15)) {
      settings.put("mapreduce.task.io.sort.mb", 100);
      settings.put("tez.runtime.io.sort.mb", 100);
      settings.put("tez.runtime.unordered.output.buffer.size-mb", 100);
    }
  }

  /** Runs the case on stock Pig and with Pigiron, and compares all that is promised. */
  void check() {
    Script script = script();
    if (settings.containsKey("pigiron.layout")) {
      script.sameAsStock();
    } else {
      layouts.sameAsStock(script);
    }
  }

  /** Stock runs every join as a plain one: it refuses some of the others, and gets some wrong. */
  private Script script() {
    Script script =
        Script.script(text)
            .stockScript(text.replaceAll(" USING '[a-z-]+'", ""))
            .allowingFewerWarnings()
            .inAnyOrder();
    tables.files.forEach(script::file);
    settings.forEach(script::set);
    return tables.files.containsValue("") ? script.readingNoRows() : script;
  }

  @Override
  public String toString() {
    StringBuilder report = new StringBuilder();
    settings.forEach((property, value) -> report.append("SET " + property + " '" + value + "';\n"));
    report.append(text).append('\n');
    tables.files.forEach((name, file) -> {
      report.append("---- " + name + ", " + file.length() + " characters\n");
      report.append(
          file.length() > MOST_CHARACTERS_SHOWN ? file.substring(0, 200) + "...\n" : file);
    });
    return report.toString();
  }
}
