package pigiron.it.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static pigiron.it.harness.OwnJvm.assertHas;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.pig.PigServer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pigiron.it.harness.OwnJvm;

/** Under Kerberos a task has no token for another file system, unless Pig loads from it itself. */
class SecuredSidesTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource({"simple, true", "kerberos, false"})
  void tasksReadASideOnAnotherFileSystemOnlyWithoutKerberos(
      String authentication, boolean isReadByEachTask, @TempDir Path directory) throws Exception {
    Files.write(directory.resolve("keys"), "1\n".getBytes(UTF_8));
    String printed = new OwnJvm(directory).run(Explain.class.getName(), authentication);
    assertHas(printed, "Pigiron: scan a > replicated join [");
    assertEquals(isReadByEachTask, printed.contains("replicated join [scan b]"), printed);
  }

  /** Pig's command line turns security off in local mode, and a PigServer does not. */
  public static final class Explain {
    private Explain() {}

    public static void main(String[] arguments) throws IOException {
      // Hadoop wants a realm to be named. Nothing logs in, so no server is asked.
      System.setProperty("java.security.krb5.realm", "EXAMPLE.TEST");
      System.setProperty("java.security.krb5.kdc", "localhost");
      Configuration security = new Configuration();
      security.set("hadoop.security.authentication", arguments[0]);
      UserGroupInformation.setConfiguration(security);
      Properties properties = new Properties();
      properties.setProperty(
          "fs.viewfs.mounttable.other.linkFallback",
          new File("").getAbsoluteFile().toURI().toString());
      PigServer pig = new PigServer("local", properties);
      pig.registerQuery("a = LOAD 'keys' USING PigStorage() AS (id:int);");
      pig.registerQuery("b = LOAD 'viewfs://other/keys' USING PigStorage() AS (id:int);");
      pig.registerQuery("c = JOIN a BY id, b BY id USING 'replicated';");
      pig.explain("c", System.out);
    }
  }
}
