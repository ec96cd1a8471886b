package pigiron.it.storage;

import pigiron.it.harness.Script;

/** The storages have one path under the planner and another without it. */
final class Modes {
  private Modes() {}

  static Script planner(Script script, boolean isOn) {
    return isOn ? script : script.set("pigiron.enabled", false).withoutPlanner();
  }
}
