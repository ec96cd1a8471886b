package pigiron.it.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static pigiron.it.harness.OwnJvm.assertHas;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pigiron.it.harness.OwnJvm;
import pigiron.it.harness.Platform;

/** The manual's examples, read from its pages and run on a stock Pig with the jar beside them. */
class ManualTest {
  private static final Path ROOT = Paths.get(System.getProperty("it.root", "."));
  private static final String REGISTER = "REGISTER pigiron.jar;\n";

  private final Path directory;

  ManualTest(@TempDir Path directory) throws IOException {
    this.directory = directory;
    Files.copy(Platform.jar().toPath(), directory.resolve("pigiron.jar"));
    write("notes.dat", "1,up\ndown\u00022,flat\u0002");
    write("emp.dat", "1\t2\t3\n4\t5\t6\n");
    write("salary.dat", "4\t70\t80\n");
  }

  private void write(String name, String text) throws IOException {
    Files.write(directory.resolve(name), text.getBytes(UTF_8));
  }

  private static String read(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }

  private static List<String> examples(Path page, String language) throws IOException {
    Matcher block = Pattern.compile("(?s)```(?:" + language + ")\n(.*?)```").matcher(read(page));
    List<String> examples = new ArrayList<>();
    while (block.find()) {
      examples.add(block.group(1));
    }
    return examples;
  }

  private String example(String page, String language) throws IOException {
    return examples(ROOT.resolve(page), language).get(0).replace("/opt/pigiron", "" + directory);
  }

  private String pig(String script) throws IOException, InterruptedException {
    write("script.pig", script);
    OwnJvm jvm = new OwnJvm(directory).withoutTheJar().with("-Duser.home=" + directory);
    return jvm.pig("-x", "local", "script.pig");
  }

  /** Compiles some members into a class, and calls its method {@code call}. */
  private void java(String members) throws Exception {
    write(
        "Example.java",
        "import static pigiron.it.harness.Script.script; import org.junit.jupiter.api.Test;"
            + " import pigiron.LoaderInputFormat; public class Example {"
            + members
            + "}");
    String source = directory.resolve("Example.java").toString();
    assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, source));
    try (URLClassLoader loader = new URLClassLoader(new URL[] {directory.toUri().toURL()})) {
      Class<?> example = loader.loadClass("Example");
      example.getMethod("call").invoke(example.getConstructor().newInstance());
    }
  }

  @Test
  void noExampleLacksATestHere() throws IOException {
    String languages = "pig|java|properties";
    int found = 0;
    for (Path folder : new Path[] {ROOT, ROOT.resolve("docs")}) {
      try (DirectoryStream<Path> pages = Files.newDirectoryStream(folder, "*.md")) {
        for (Path page : pages) {
          found += examples(page, languages).size();
        }
      }
    }
    assertEquals(8, found);
  }

  @Test
  void readme() throws Exception {
    assertHas(
        pig(example("README.md", "pig")),
        "JOIN paid: native (replicated)",
        "(4,5,6,4,70,80)",
        "(1,up\ndown)\n(2,flat)");
  }

  @Test
  void architecture() throws Exception {
    write("sales", "1\t2.5\n2\t1\n1\t3\n");
    write("shops", "1\tAyr\n2\tEly\n");
    String loads =
        "sales = LOAD 'sales' USING PigStorage() AS (shop:int, price:double);\n"
            + "shops = LOAD 'shops' USING PigStorage() AS (id:int, town:chararray);\n";
    assertHas(
        pig(REGISTER + loads + example("docs/architecture.md", "pig") + "EXEC;\nEXPLAIN best;"),
        "scan sales > replicated join [scan shops] > partial aggregate > shuffle",
        "blocks > aggregate > top");
    assertEquals("Ayr\t5.5\nEly\t1.0\n", read(directory.resolve("best/part-r-00000")));
  }

  @Test
  void storage() throws Exception {
    write("sheet.csv", "\uFEFFid,text\r\n1,\"a,\"\"b\"\"\"\r\n");
    write("orders.txt", "2\tc\\\td\t\\N\n");
    write("table", "3\u0001\\N\u0001e\\f\n");
    String dumps = "DUMP sheet; DUMP export; DUMP hive;";
    assertHas(
        pig(REGISTER + example("docs/storage.md", "pig") + dumps),
        "(1,a,\"b\")",
        "(2,c\td,)",
        "(3,,e\\f)");
    assertEquals(
        "id||text\u00021||up\ndown\u00022||flat\u0002",
        read(directory.resolve("out/part-m-00000")));
  }

  @Test
  void joinFunctions() throws Exception {
    assertHas(
        pig(REGISTER + example("docs/udfs.md", "pig") + "DESCRIBE paid; DUMP paid;"),
        "{id: int,name: chararray,joined::id: int,joined::pay: double}",
        "(4,5,4,70.0)");
  }

  @Test
  void oneScriptOnACluster() throws Exception {
    String script = "emp = LOAD 'emp.dat' USING PigStorage(); STORE emp INTO 'out';";
    assertHas(pig(example("docs/cluster.md", "pig") + script), "LOAD emp: native");
  }

  @Test
  void allUsersOfACluster() throws Exception {
    write(".pigrc", example("docs/cluster.md", "properties"));
    assertHas(pig("emp = LOAD 'emp.dat'; STORE emp INTO 'out';"), "LOAD emp: native");
  }

  @Test
  void inputFormat() throws Exception {
    write("tagged", "a</r>b</r>");
    java(
        "public void call() throws Exception { org.apache.hadoop.mapreduce.Job job ="
            + " org.apache.hadoop.mapreduce.Job.getInstance();"
            + " job.getConfiguration().set(\"mapreduce.framework.name\", \"local\");"
            + " job.getConfiguration().setInt(\"mapreduce.client.completion.pollinterval\", 20);"
            + " job.setNumReduceTasks(0);"
            + example("docs/storage.md", "java")
            + String.format(
                " LoaderInputFormat.setInputPaths(job, \"%s/tagged\"); job.getConfiguration()"
                    + ".set(\"mapreduce.output.fileoutputformat.outputdir\", \"%1$s/out\");",
                directory)
            + " job.waitForCompletion(false); }");
    assertEquals("0\ta\n5\tb\n", read(directory.resolve("out/part-m-00000")));
  }

  @Test
  void aContributorsJoinTest() throws Exception {
    java(
        example("CONTRIBUTING.md", "java")
            + "public void call() { keepsLeftRowsWithoutAMatch(); }");
  }
}
