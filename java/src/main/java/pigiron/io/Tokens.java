package pigiron.io;

import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Properties;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.pig.LoadFunc;
import org.apache.pig.backend.hadoop.datastorage.ConfigurationUtil;

/** Under Kerberos a task can open only the file systems for which its job has fetched a token. */
public final class Tokens {
  private Tokens() {}

  /** Has the jobs that are compiled from now on fetch tokens for a location that no LOAD names. */
  public static void request(String location, Properties script) throws IOException {
    if (!UserGroupInformation.isSecurityEnabled()) {
      return;
    }
    Configuration conf = ConfigurationUtil.toConfiguration(script);
    Set<String> servers =
        new LinkedHashSet<>(conf.getTrimmedStringCollection(MRJobConfig.JOB_NAMENODES));
    for (String path : LoadFunc.getPathStrings(location)) {
      servers.add(new Path(path).getFileSystem(conf).getUri().toString());
    }
    script.setProperty(MRJobConfig.JOB_NAMENODES, String.join(",", servers));
  }
}
