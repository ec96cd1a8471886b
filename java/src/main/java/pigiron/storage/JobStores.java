package pigiron.storage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.JobControlCompiler;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POStore;
import org.apache.pig.impl.util.ObjectSerializer;

/** The STOREs that Pig has written into a job's settings. */
final class JobStores {
  final List<POStore> all = new ArrayList<>();
  final boolean anyInMap;

  JobStores(Configuration conf) throws IOException {
    add(conf.get(JobControlCompiler.PIG_MAP_STORES));
    anyInMap = !all.isEmpty();
    add(conf.get(JobControlCompiler.PIG_REDUCE_STORES));
  }

  @SuppressWarnings("unchecked")
  private void add(String serialized) throws IOException {
    List<POStore> stores = (List<POStore>) ObjectSerializer.deserialize(serialized);
    if (stores != null) {
      all.addAll(stores);
    }
  }
}
