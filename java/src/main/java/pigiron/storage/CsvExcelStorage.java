package pigiron.storage;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.pig.FuncSpec;
import org.apache.pig.StoreResources;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.PigSplit;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;
import org.apache.pig.impl.PigContext;
import org.apache.pig.impl.util.JarManager;
import org.jspecify.annotations.Nullable;
import pigiron.plan.Dialect;
import pigiron.runtime.exchange.TextBlock;

/**
 * Stands in for Piggybank's CSVExcelStorage where a stage has formatted the rows. Piggybank's own
 * class still makes the header, and reads the output back for a program that asks for the results.
 */
@SuppressWarnings("rawtypes")
public final class CsvExcelStorage extends DelimitedStorage implements StoreResources {
  public static final String PIGGYBANKS = "org.apache.pig.piggybank.storage.CSVExcelStorage";

  private final org.apache.pig.builtin.PigStorage piggybanks;
  private boolean hasStarted;

  /** Takes Piggybank's arguments, of which there is at least the delimiter. */
  public CsvExcelStorage(String... arguments) {
    super(new Dialect(Dialect.Flavor.STOCK, arguments[0], ""));
    piggybanks =
        (org.apache.pig.builtin.PigStorage)
            PigContext.instantiateFuncFromSpec(new FuncSpec(PIGGYBANKS, arguments));
  }

  /** The stand-in for a use of Piggybank's class. */
  public static FuncSpec spec(FuncSpec piggybanks) {
    String[] arguments = piggybanks.getCtorArgs();
    return new FuncSpec(
        CsvExcelStorage.class.getName(),
        arguments == null || arguments.length == 0 ? new String[] {","} : arguments);
  }

  /** Pig ships the jar of a storer that it finds on its class path, but now sees only ours. */
  @Override
  public List<String> getShipFiles() {
    String jar = JarManager.findContainingJar(piggybanks.getClass());
    return jar == null ? Collections.emptyList() : Collections.singletonList(jar);
  }

  @Override
  public void setStoreFuncUDFContextSignature(String signature) {
    super.setStoreFuncUDFContextSignature(signature);
    piggybanks.setStoreFuncUDFContextSignature(signature);
  }

  /** Piggybank writes its header only along with a first row, so it is given one to no purpose. */
  @Override
  public void putNext(Tuple block) throws IOException {
    if (!hasStarted && TextBlock.text(block).length > 0) {
      hasStarted = true;
      RowCollector collector = new RowCollector();
      piggybanks.prepareToWrite(collector);
      piggybanks.putNext(TupleFactory.getInstance().newTuple());
      for (Tuple header : collector.rows.subList(0, collector.rows.size() - 1)) {
        super.putNext(header);
      }
    }
    super.putNext(block);
  }

  @Override
  public void setLocation(String location, Job job) throws IOException {
    piggybanks.setLocation(location, job);
  }

  @Override
  public InputFormat getInputFormat() {
    return piggybanks.getInputFormat();
  }

  @Override
  public void prepareToRead(RecordReader reader, PigSplit split) {
    piggybanks.prepareToRead(reader, split);
  }

  @Override
  public @Nullable Tuple getNext() throws IOException {
    return piggybanks.getNext();
  }
}
