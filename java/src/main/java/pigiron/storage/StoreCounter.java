package pigiron.storage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.JobControlCompiler;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.PigMapReduce;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POStore;
import org.apache.pig.impl.util.ObjectSerializer;
import org.apache.pig.tools.pigstats.PigStatsUtil;
import org.jspecify.annotations.Nullable;
import pigiron.runtime.TaskCounters;
import pigiron.settings.Settings;

/** Mends the number of records in Pig's summary, which takes a block for one. */
final class StoreCounter {
  private final Configuration conf;
  private final String signature;
  private @Nullable Consumer<Long> counter;

  StoreCounter(Configuration conf, String signature) {
    this.conf = conf;
    this.signature = signature;
  }

  void add(long uncounted) throws IOException {
    if (counter == null) {
      counter = find();
    }
    counter.accept(uncounted);
  }

  private Consumer<Long> find() throws IOException {

    List<POStore> stores = stores(JobControlCompiler.PIG_MAP_STORES);
    TaskCounter onlyStore =
        stores.isEmpty() ? TaskCounter.REDUCE_OUTPUT_RECORDS : TaskCounter.MAP_OUTPUT_RECORDS;
    stores.addAll(stores(JobControlCompiler.PIG_REDUCE_STORES));
    if (stores.size() == 1 && !Settings.isTez(conf)) {
      return more -> TaskCounters.add(TaskCounter.class.getName(), onlyStore.name(), more);
    }
    for (POStore store : stores) {
      String name = PigStatsUtil.getMultiStoreCounterName(store);
      if (signature.equals(store.getSignature()) && name != null && !store.disableCounter()) {
        return more -> TaskCounters.add(PigStatsUtil.MULTI_STORE_COUNTER_GROUP, name, more);
      }
    }
    return more -> {};
  }

  @SuppressWarnings("unchecked")
  private List<POStore> stores(String key) throws IOException {
    // On Tez the vertices that share a UNION's output all get one's settings for it, but each
    // numbers its own stores.
    Configuration own = Settings.isTez(conf) ? PigMapReduce.sJobConfInternal.get() : conf;
    List<POStore> stores = (List<POStore>) ObjectSerializer.deserialize(own.get(key));
    return stores == null ? new ArrayList<>() : new ArrayList<>(stores);
  }
}
