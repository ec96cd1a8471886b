package pigiron.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** What Rust makes of a script's plan. {@code rust/bridge/src/planning.rs} writes it. */
public final class OptimisedPlan {
  /** Each comes after the stages that feed it. */
  public final List<PlannedStage> stages = new ArrayList<>();

  /** How each join runs, by the number of its operator. */
  public final Map<Integer, String> strategies = new HashMap<>();

  /** Further sentences for the log. */
  public final List<String> remarks = new ArrayList<>();

  /**
   * The arguments are JSON. Samples are drawn through the host, with a stage's {@code settings}.
   */
  public OptimisedPlan(String plan, String context, String settings, Host host) throws IOException {
    Native.start();
    byte[] entries =
        Native.optimise(
            plan.getBytes(UTF_8), context.getBytes(UTF_8), settings.getBytes(UTF_8), host);
    Native.forEachEntry(entries, this::add);
  }

  /** Loads the library, or throws the system's reason why it cannot be. */
  public static void checkAvailable() throws IOException {
    Native.start();
  }

  private void add(String name, String value) {
    if (name.equals("remark")) {
      remarks.add(value);
    } else if (name.equals("strategy")) {
      String[] parts = value.split(" ", 2);
      strategies.put(Integer.valueOf(parts[0]), parts[1]);
    } else {
      if (name.equals("stage")) {
        stages.add(new PlannedStage());
      }
      stages.get(stages.size() - 1).entries.put(name, value);
    }
  }

  /** One stage, as named entries: its plan, where its input comes from, and what it gives. */
  public static final class PlannedStage {
    private final Map<String, String> entries = new HashMap<>();

    public boolean has(String name) {
      return entries.containsKey(name);
    }

    public String text(String name) {
      return Objects.requireNonNull(entries.get(name), name);
    }

    public int number(String name) {
      return Integer.parseInt(text(name));
    }

    public List<Integer> numbers(String name) {
      return Arrays.stream(text(name).split(" "))
          .filter(word -> !word.isEmpty())
          .map(Integer::valueOf)
          .collect(Collectors.toList());
    }
  }
}
