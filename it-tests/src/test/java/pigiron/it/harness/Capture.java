package pigiron.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.StringWriter;
import org.apache.log4j.Appender;
import org.apache.log4j.Logger;
import org.apache.log4j.PatternLayout;
import org.apache.log4j.WriterAppender;

/** Keeps what is logged, and what the script prints, while it is open. */
final class Capture implements AutoCloseable {
  private final StringWriter log = new StringWriter();
  private final Appender appender = new WriterAppender(new PatternLayout("%-5p %m%n"), log);
  private final ByteArrayOutputStream printed =
      new ByteArrayOutputStream() {
        // Tez's own threads print their progress.
        @Override
        public synchronized void write(byte[] bytes, int offset, int length) {
          if (Thread.currentThread().getName().equals(Runner.THREAD_NAME)) {
            super.write(bytes, offset, length);
          }
        }
      };
  private final PrintStream realOut = System.out;

  Capture() throws IOException {
    Logger.getRootLogger().addAppender(appender);
    System.setOut(new PrintStream(printed, true, UTF_8.name()));
  }

  String log() {
    return log.toString();
  }

  String printed() {
    return new String(printed.toByteArray(), UTF_8);
  }

  @Override
  public void close() {
    System.setOut(realOut);
    Logger.getRootLogger().removeAppender(appender);
  }
}
