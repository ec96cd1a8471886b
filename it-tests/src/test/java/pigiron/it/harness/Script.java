package pigiron.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.pig.PigServer;

/**
 * A test case: a Pig script with its input files and settings.
 *
 * <pre>{@code
 * script("a = LOAD '$in/emp' USING PigStorage(',') AS (id:int, name);",
 *        "STORE a INTO '$out' USING PigStorage();")
 *     .file("emp", "1,ann\n2,bo\n")
 *     .sameAsStock();
 * }</pre>
 *
 * <p>Several outputs go to {@code $out/name}. Every check but {@link #failsWith} also demands that
 * every operator ran natively, and rows must come in the expected order, unless the case says
 * otherwise.
 */
public final class Script {
  /** Further work with the script's PigServer. The directory holds {@code in} and {@code out}. */
  public interface Action {
    void accept(PigServer server, Path directory) throws Exception;
  }

  private static final Pattern PARTIAL_READ = Pattern.compile("(?i)\\blimit\\b|'merge|'skewed'");
  private static final Pattern BARE_STORAGE =
      Pattern.compile("(?<![\\w.])(PigStorage|TextLoader)\\b");

  private static final int MOST_STALLS = 6;

  private final String text;
  private final Path directory = Platform.freshPath();
  private final Map<String, byte[]> files = new LinkedHashMap<>();
  private final Map<String, String> settings = new LinkedHashMap<>();
  private final NativeProof proof = new NativeProof();
  private final Map<String, RowOrder> orderOfOutput = new LinkedHashMap<>();
  private String stockText;
  private Action action = (server, directory) -> {};
  private RowOrder order = RowOrder.EXACT;
  private boolean sameInputCounts;
  private boolean fewerWarnings;

  private Script(String text) {
    this.text = text;
    stockText = text;
    sameInputCounts = !PARTIAL_READ.matcher(text).find();
  }

  public static Script script(String... lines) {
    return new Script(String.join("\n", lines) + "\n");
  }

  /** Adds the UTF-8 file {@code $in/name}. */
  public Script file(String name, String content) {
    return file(name, content.getBytes(UTF_8));
  }

  /** Adds the file {@code $in/name}; see {@link Bytes}. */
  public Script file(String name, byte[] content) {
    files.put(name, content);
    return this;
  }

  public Script set(String property, Object value) {
    settings.put(property, value.toString());
    return this;
  }

  /** Gives each task this many bytes of input. */
  public Script splitSize(long bytes) {
    return set("mapreduce.input.fileinputformat.split.maxsize", bytes)
        .set("pig.splitCombination", false);
  }

  /** Lets local mode run independent jobs side by side, which mixes up their counters. */
  public Script withConcurrentJobs() {
    return set(OneJobAtATime.CONCURRENT, true);
  }

  /** Runs after the script, in its thread. The script's aliases are gone by then. */
  public Script then(Action action) {
    this.action = action;
    return this;
  }

  /** Gives stock another script, where it cannot run ours or gets it wrong. */
  public Script stockScript(String... lines) {
    stockText = String.join("\n", lines) + "\n";
    return ignoringInputCounts();
  }

  /** Changes the script for stock alone. */
  public Script stockReplacing(String ours, String stocks) {
    assertTrue(stockText.contains(ours), () -> "The script has no " + ours);
    stockText = stockText.replace(ours, stocks);
    return this;
  }

  /** Compares only the rows: not their order, nor the part files that they lie in. */
  public Script inAnyOrder() {
    order = RowOrder.ANY;
    return this;
  }

  /** The same for some directories under {@code $out} alone. */
  public Script outputsInAnyOrder(String... names) {
    Arrays.stream(names).forEach(name -> orderOfOutput.put(name, RowOrder.ANY));
    return this;
  }

  /**
   * Leaves free only the order among rows that are equal in these columns, counted from 0. The
   * parts' names, the rows in each part and the sequence of keys must all be as expected.
   */
  public Script inKeyOrder(int... columns) {
    return inKeyOrder("\t", columns);
  }

  /** The same for stored fields that are not separated by tabs. */
  public Script inKeyOrder(String delimiter, int... columns) {
    order = RowOrder.byKey(delimiter, columns);
    return this;
  }

  /** The same for {@code $out/name} alone. */
  public Script outputInKeyOrder(String name, int... columns) {
    orderOfOutput.put(name, RowOrder.byKey("\t", columns));
    return this;
  }

  /** The default under LIMIT and merge and skewed joins, which read some input twice or in part. */
  public Script ignoringInputCounts() {
    sameInputCounts = false;
    return this;
  }

  /** For a script with bad values that it never needs. */
  public Script allowingFewerWarnings() {
    fewerWarnings = true;
    return this;
  }

  /** Expects an operator ({@code "FOREACH c"}, or {@code "STORE"} for any) to stay with Pig. */
  public Script leftToPig(String operator, String partOfReason) {
    proof.expectLeftToPig(operator, partOfReason);
    return this;
  }

  /** For a test whose subject is not where things run: one native operator is enough. */
  public Script partlyNative() {
    proof.allowAnyLeftToPig();
    return this;
  }

  /** Expects a join to run natively by a strategy: replicated, shuffle, skewed or merge. */
  public Script joinedBy(String alias, String strategy) {
    proof.expectNative("JOIN " + alias, strategy);
    return this;
  }

  /** For a script in which the planner is off or never hears of the plan. */
  public Script withoutPlanner() {
    proof.expectNoPlanner();
    return this;
  }

  /** For a script whose input is empty. */
  public Script readingNoRows() {
    proof.expectNoRowsRead();
    return this;
  }

  /**
   * Expects stock's files, byte for byte, and its printed text, schemas, record counts and kinds of
   * warning.
   */
  public Run sameAsStock() {
    Run stock = runStock();
    assertFalse(stock.failed(), () -> "Stock Pig failed:\n" + stock.log());
    assertFalse(
        stock.files().isEmpty() && stock.printed().isEmpty(),
        "The script must print something, or store under $out");
    Run ours = succeeds();
    Map<String, List<String>> expected = stock.outputs().comparable(this::orderOf);
    Map<String, List<String>> actual = ours.outputs().comparable(this::orderOf);
    assertEquals(expected.keySet(), actual.keySet(), "Output files");
    actual.forEach(
        (name, lines) -> Lines.assertSame(name, expected.getOrDefault(name, lines), lines));
    assertPrinted(stock.printed(), ours);
    assertEquals(stock.storedSchemas(), ours.storedSchemas(), "Schemas");
    assertEquals(stock.recordsStored(), ours.recordsStored(), "Records stored");
    if (sameInputCounts) {
      assertEquals(stock.recordsRead(), ours.recordsRead(), "Records read");
    }
    if (!fewerWarnings || !stock.warnings().containsAll(ours.warnings())) {
      assertEquals(stock.warnings(), ours.warnings(), "Warnings");
    }
    return ours;
  }

  /** Expects these lines in {@code $out}. */
  public Run stores(String... rows) {
    return stores(Arrays.asList(rows));
  }

  public Run stores(List<String> rows) {
    Run run = succeeds();
    assertFalse(run.files().isEmpty(), "Nothing was stored under $out");
    Lines.assertSame("$out", order.normalised(rows), order.normalised(run.rows()));
    return run;
  }

  /** Expects DUMP or DESCRIBE to print these rows, such as {@code "(1,up\ndown)"}. */
  public Run prints(String... rows) {
    Run run = succeeds();
    assertPrinted(rows.length == 0 ? "" : String.join("\n", rows) + "\n", run);
    return run;
  }

  /** Expects a failure whose log or exception has each of these texts. */
  public Run failsWith(String... texts) {
    Run run = run();
    assertTrue(run.failed(), () -> "The script succeeded, and stored " + run.files());
    for (String part : texts) {
      assertTrue(run.log().contains(part), () -> "No \"" + part + "\" in:\n" + run.log());
    }
    return run;
  }

  /** Expects native success, and leaves the rest to the caller. */
  public Run succeeds() {
    Run run = run();
    assertFalse(run.failed(), () -> "The script failed:\n" + run.log());
    proof.check(run);
    return run;
  }

  /** Runs the script with Pigiron, and checks nothing. */
  public Run run() {
    return execute(text, settings);
  }

  /** Runs the script on stock Pig, and checks only that Pigiron had no part in it. */
  public Run runStock() {
    Map<String, String> stockSettings = new LinkedHashMap<>(settings);
    stockSettings.replaceAll((property, value) -> withStockStorage(value));
    Run run = execute(withStockStorage(stockText), stockSettings);
    NativeProof.checkStock(run);
    return run;
  }

  private void assertPrinted(String expected, Run run) {
    Lines.assertSame(
        "Printed text",
        order.normalisedDump(Run.lines(expected)),
        order.normalisedDump(Run.lines(run.printed())));
  }

  private RowOrder orderOf(String output) {
    return orderOfOutput.getOrDefault(output, order);
  }

  /** The jar is on the class path, so the bare names are ours, and the import is found. */
  private static String withStockStorage(String text) {
    return BARE_STORAGE
        .matcher(text.replace("IMPORT 'pigiron.pig';", ""))
        .replaceAll("org.apache.pig.builtin.$1");
  }

  private Run execute(String script, Map<String, String> properties) {
    for (int attempt = 1; ; attempt++) {
      try {
        return new Runner(directory, properties).run(script, files, action);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      } catch (Runner.TezStall stall) {
        if (attempt == MOST_STALLS) {
          throw stall;
        }
        System.err.printf(
            "Tez 0.9's local mode lost an event in attempt %d, so this script runs again:%n%s",
            attempt, script);
      }
    }
  }
}
