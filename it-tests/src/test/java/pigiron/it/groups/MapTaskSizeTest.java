package pigiron.it.groups;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.junit.jupiter.api.Test;
import pigiron.settings.MapTasks;

class MapTaskSizeTest {
  /** Otherwise a sort of more than the heap holds fails in Hadoop's shuffle. */
  @Test
  void inLocalModeAReducerFitsBesideTwoRaisedSortBuffers() {
    Configuration conf = new Configuration();
    conf.setInt(MRJobConfig.IO_SORT_MB, 100);
    long heap = Runtime.getRuntime().maxMemory();
    long buffer = MapTasks.sortBuffer(conf, true).get(1);
    Properties settings = MapTasks.sized(conf, 1L << 30, buffer, true, true);
    String fetched = settings.getProperty(MRJobConfig.SHUFFLE_INPUT_BUFFER_PERCENT);
    assertTrue(buffer <= Math.max(heap / 8, 100 << 20), "The buffer has " + buffer);
    assertTrue(2 / 8.0 + Double.parseDouble(fetched) <= 0.75, fetched);
  }
}
