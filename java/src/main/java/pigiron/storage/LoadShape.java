package pigiron.storage;

import java.io.IOException;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.pig.impl.util.ObjectSerializer;
import org.apache.pig.impl.util.UDFContext;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Dialect;
import pigiron.runtime.input.FirstHeader;
import pigiron.runtime.input.Load;

/**
 * The width of a LOAD's schema and its first file's header. The client leaves them in the job for a
 * LOAD that Pig runs, so that it reads the same rows as a native one.
 */
final class LoadShape {
  private static final String COLUMNS = "columns";
  private static final String HEADER = "header";

  private final Properties properties;

  LoadShape(@Nullable String signature) {
    properties =
        signature == null
            ? new Properties()
            : UDFContext.getUDFContext()
                .getUDFProperties(LoadShape.class, new String[] {signature});
  }

  void setColumns(int columns) {
    properties.setProperty(COLUMNS, Integer.toString(columns));
  }

  @Nullable Integer columns() {
    return properties.containsKey(COLUMNS)
        ? Integer.valueOf(properties.getProperty(COLUMNS))
        : null;
  }

  void findHeader(String location, Dialect dialect, Configuration conf) throws IOException {
    if (!properties.containsKey(HEADER)) {
      properties.setProperty(
          HEADER, ObjectSerializer.serialize(FirstHeader.of(new Load(location, dialect), conf)));
    }
  }

  @Nullable FirstHeader header() throws IOException {
    return (FirstHeader) ObjectSerializer.deserialize(properties.getProperty(HEADER));
  }
}
