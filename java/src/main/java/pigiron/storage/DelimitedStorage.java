package pigiron.storage;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.pig.ResourceSchema;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.PigSplit;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POStore;
import org.apache.pig.data.DataByteArray;
import org.apache.pig.data.TupleFactory;
import org.apache.pig.impl.PigImplConstants;
import org.apache.pig.impl.logicalLayer.FrontendException;
import org.apache.pig.impl.logicalLayer.schema.Schema;
import org.apache.pig.impl.util.StorageUtil;
import org.apache.pig.impl.util.UDFContext;
import org.apache.pig.impl.util.Utils;
import org.jspecify.annotations.Nullable;
import pigiron.bridge.ParsedDialect;
import pigiron.internals.Internals;
import pigiron.io.CheckedFiles;
import pigiron.io.Replacement;
import pigiron.plan.Dialect;
import pigiron.plan.Json;
import pigiron.settings.Settings;

/**
 * Both storages, as Pig sees them. The planner replaces most loads; where it does not, this hands
 * Pig untyped rows through stock's own {@code getNext}, so that tags, pruning and stored schemas
 * behave.
 */
@SuppressWarnings("rawtypes")
public abstract class DelimitedStorage extends org.apache.pig.builtin.PigStorage {
  static final String SCHEMA_FILE = ".pig_schema";
  static final String HEADER_FILE = ".pig_header";

  private static final Class<?> STOCK = org.apache.pig.builtin.PigStorage.class;

  public final Dialect dialect;
  private final StockArguments stock;
  private @Nullable FieldReader fields;
  private String storeSignature = "";
  private String storeLocation = "";

  protected DelimitedStorage(Dialect dialect) {
    this(dialect, new StockArguments(dialect));
  }

  private DelimitedStorage(Dialect dialect, StockArguments stock) {
    super(stock.delimiter, stock.options);
    this.dialect = dialect;
    this.stock = stock;
  }

  /** Whether stock's reader and writer can do the work. */
  public final boolean isStock() {
    return stock.areUnchanged;
  }

  /** The value, as the engine calls it, that precedes the fields; null if there is none. */
  public final @Nullable String tag() {
    return Internals.hasOption(this, "tagFile")
        ? "fileName"
        : Internals.hasOption(this, "tagPath") ? "filePath" : null;
  }

  /**
   * Pig 0.17 returns the wrong columns if it prunes a tagged row, so it projects those afterwards.
   */
  @Override
  public RequiredFieldResponse pushProjection(RequiredFieldList required) throws FrontendException {
    return tag() == null ? super.pushProjection(required) : new RequiredFieldResponse(false);
  }

  /**
   * Pig asks this while it parses the LOAD. If {@code -overwrite} has left the location half
   * replaced, a STORE further on may yet bring the old files back, so the answer is their schema.
   */
  @Override
  public ResourceSchema getSchema(String location, Job job) throws IOException {
    Configuration conf = job.getConfiguration();
    List<String> paths = new ArrayList<>();
    for (String path : getPathStrings(location)) {
      if (Settings.flag(conf, Replacement.RESTORE, false)) {
        Replacement.restore(new Path(path), conf);
      }
      Path old =
          Internals.hasOption(this, "dontLoadSchema") ? null : directoryOfOldSchema(path, conf);
      paths.add(old == null ? path : old.toString());
    }
    ResourceSchema stored = super.getSchema(String.join(",", paths), job);
    Schema declared = isStock() ? null : Utils.getScriptSchema(signature, conf);
    int tags = tag() == null ? 0 : 1;
    if (stored != null && !isStock()) {
      new LoadShape(signature).setColumns(stored.getFields().length - tags);
    } else if (declared != null) {
      new LoadShape(signature).setColumns(declared.size() - tags);
    }
    return stored;
  }

  @Override
  public void setLocation(String location, Job job) throws IOException {
    super.setLocation(location, job);
    // While Pig fetches rows without a job, the client passes for a task.
    boolean isClient =
        UDFContext.getUDFContext().isFrontend()
            || job.getConfiguration().get(PigImplConstants.CONVERTED_TO_FETCH) != null;
    if (!isStock() && signature != null && isClient) {
      new LoadShape(signature).findHeader(location, dialect, job.getConfiguration());
    }
  }

  private static @Nullable Path directoryOfOldSchema(String path, Configuration conf) {
    try {
      return Replacement.directoryOfOld(SCHEMA_FILE, new Path(path), conf);
    } catch (IOException e) {
      // Stock parses a LOAD of a location that it cannot reach yet, and so must we.
      return null;
    }
  }

  @Override
  public InputFormat getInputFormat() {
    return isStock()
        ? StockInput.checked(super.getInputFormat())
        : FieldReader.format(
            dialect, new LoadShape(signature), StorageUtil.parseFieldDel(stock.delimiter));
  }

  @Override
  public void prepareToRead(RecordReader reader, PigSplit split) {
    super.prepareToRead(reader, split);
    fields = reader instanceof FieldReader ? (FieldReader) reader : null;
    if (signature != null) {
      adoptStockProperties();
    }
  }

  /**
   * After a late REGISTER the client has planned with stock's class, under whose name it has left
   * the pruning mask and the schema, while tasks find ours.
   */
  private void adoptStockProperties() {
    UDFContext context = UDFContext.getUDFContext();
    for (String[] key : new String[][] {null, {signature}}) {
      context
          .getUDFProperties(STOCK, key)
          .forEach(context.getUDFProperties(getClass(), key)::putIfAbsent);
    }
  }

  @Override
  protected @Nullable DataByteArray readField(byte[] bytes, int start, int end) {
    return fields == null ? super.readField(bytes, start, end) : fields.field(start);
  }

  @Override
  public void setStoreFuncUDFContextSignature(String signature) {
    storeSignature = signature;
  }

  @Override
  public void setStoreLocation(String location, Job job) throws IOException {
    storeLocation = location;
    super.setStoreLocation(location, job);
  }

  @Override
  public void checkSchema(ResourceSchema schema) {
    if (!isStock()) {
      storeProperties().setProperty("names", Json.write(names(schema)));
    }
  }

  private static List<String> names(ResourceSchema schema) {
    List<String> names = new ArrayList<>();
    for (String name : schema.fieldNames()) {
      names.add(name == null ? "$" + names.size() : name);
    }
    return names;
  }

  /** What a stored file starts with. */
  byte[] header() throws IOException {
    if (isStock()) {
      return new byte[0];
    }
    String names = storeProperties().getProperty("names");
    byte[] header =
        new ParsedDialect(Json.write(dialect.describeForStore()))
            .header(names == null ? "[]" : names);
    if (names == null && header.length > 0) {
      throw new IOException(
          "-header writes the aliases, but this relation has no schema. Name its fields with AS.");
    }
    return header;
  }

  private Properties storeProperties() {
    return UDFContext.getUDFContext().getUDFProperties(getClass(), new String[] {storeSignature});
  }

  @Override
  public OutputFormat getOutputFormat() {
    return new TextOutput(this, StorageUtil.parseFieldDel(stock.delimiter), storeSignature);
  }

  /**
   * Pig calls this after the commit, and also after a failure. Under {@code -overwrite} the first
   * is too late, as the job may die between the two, and the second would describe the old output
   * wrongly.
   */
  @Override
  public void storeSchema(ResourceSchema schema, String location, Job job) throws IOException {
    if (!shouldOverwrite()) {
      writeSchema(schema, location, job);
    }
  }

  /** Writes the schema as a part of the commit that replaces {@code location}. */
  void storeSchemaInCommit(Path location, Configuration conf) throws IOException {
    if (!Internals.hasOption(this, "isSchemaOn")) {
      return;
    }
    for (POStore store : new JobStores(conf).all) {
      if (store.getSchema() != null && store.getSFile().getFileName().equals(storeLocation)) {
        ResourceSchema schema = new ResourceSchema(store.getSchema(), store.getSortInfo());
        writeSchema(schema, location.toString(), Job.getInstance(conf));
        return;
      }
    }
  }

  private void writeSchema(ResourceSchema schema, String location, Job job) throws IOException {
    if (!isStock() && Internals.hasOption(this, "isSchemaOn")) {
      storeHeaderFile(schema, new Path(location, HEADER_FILE), job);
    }
    super.storeSchema(schema, location, job);
  }

  /** Stock knows only delimiters of one byte, and leaves a file that exists alone. */
  private void storeHeaderFile(ResourceSchema schema, Path file, Job job) throws IOException {
    try (OutputStream out = file.getFileSystem(job.getConfiguration()).create(file);
        TupleFormatter formatter = new TupleFormatter(dialect, out, (count, more) -> {})) {
      formatter.write(TupleFactory.getInstance().newTuple(names(schema)));
    }
  }

  /** The old output stays until {@link ReplacingCommitter} has the new. */
  @Override
  public void cleanupOutput(POStore store, Job job) {}

  @Override
  public void cleanupOnFailure(String location, Job job) throws IOException {
    if (shouldOverwrite()) {
      Path path = new Path(location);
      ReplacingCommitter.undo(path, job.getConfiguration());
      new CheckedFiles(path.getFileSystem(job.getConfiguration())).deleteIfEmpty(path);
    } else {
      super.cleanupOnFailure(location, job);
    }
  }

  /** Pig 0.18 asks this before it lets a UNION's branches write side by side. */
  @SuppressWarnings("MissingOverride")
  public Boolean supportsParallelWriteToStoreLocation() {
    return true;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof org.apache.pig.builtin.PigStorage
        && equals((org.apache.pig.builtin.PigStorage) other);
  }

  @Override
  @SuppressWarnings("NonOverridingEquals")
  public boolean equals(org.apache.pig.builtin.PigStorage other) {
    return super.equals(other) && ownArguments(this).equals(ownArguments(other));
  }

  private static List<Object> ownArguments(org.apache.pig.builtin.PigStorage storage) {
    if (!(storage instanceof DelimitedStorage) || ((DelimitedStorage) storage).isStock()) {
      return Collections.emptyList();
    }
    Dialect dialect = ((DelimitedStorage) storage).dialect;
    return Arrays.asList(dialect.flavor, dialect.delimiter, dialect.options);
  }

  @Override
  public int hashCode() {
    return super.hashCode();
  }
}
