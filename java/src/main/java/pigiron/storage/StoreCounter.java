package pigiron.storage;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.PigMapReduce;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POStore;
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
    // On Tez the vertices that share a UNION's output all get one's settings for it, but each
    // numbers its own stores.
    JobStores job =
        new JobStores(Settings.isTez(conf) ? PigMapReduce.sJobConfInternal.get() : conf);
    List<POStore> stores = job.all;
    TaskCounter onlyStore =
        job.anyInMap ? TaskCounter.MAP_OUTPUT_RECORDS : TaskCounter.REDUCE_OUTPUT_RECORDS;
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
}
