package pigiron.translate;

import java.io.IOException;
import org.apache.pig.LoadCaster;
import org.apache.pig.LoadFunc;
import org.apache.pig.builtin.PigStorage;
import org.apache.pig.builtin.TextLoader;
import org.apache.pig.builtin.Utf8StorageConverter;
import org.apache.pig.impl.PigContext;
import org.apache.pig.newplan.logical.relational.LOLoad;
import org.jspecify.annotations.Nullable;
import pigiron.internals.Internals;
import pigiron.plan.Dialect;
import pigiron.storage.DelimitedStorage;

/** What a scan has to do to give the rows that a LOAD's own loader would. */
final class TextLoad {
  final Dialect dialect;

  /** The value, as the engine calls it, that precedes the fields; null if there is none. */
  final @Nullable String tag;

  /** Which columns are left after pruning; null for all. */
  final boolean @Nullable [] required;

  /** How one of Piggybank's loaders treats quotes and headers; null for other loaders. */
  final @Nullable Object piggybank;

  TextLoad(
      Dialect dialect,
      @Nullable String tag,
      boolean @Nullable [] required,
      @Nullable Object piggybank) {
    this.dialect = dialect;
    this.tag = tag;
    this.required = required;
    this.piggybank = piggybank;
  }

  static TextLoad of(Script script, Inputs inputs, LOLoad op) throws Unsupported, IOException {
    LoadFunc loader = op.getLoadFunc();
    if (Storages.isOurs(op)) {
      DelimitedStorage storage = Storages.instantiate(op.getFileSpec().getFuncSpec());
      return new TextLoad(
          storage.dialect,
          storage.tag(),
          Internals.requiredColumns(PigStorage.class, loader),
          null);
    }
    Class<?> known = loader.getClass();
    while (known != PigStorage.class && known != TextLoader.class && !Piggybank.isCsv(known)) {
      known = known.getSuperclass();
      if (known == null) {
        throw new Unsupported("its loader is " + op.getFileSpec().getFuncSpec().getClassName());
      }
    }
    Subclasses.checkReadsAs(known, loader.getClass());
    if (known == TextLoader.class) {
      return new TextLoad(new Dialect(Dialect.Flavor.RECORDS, "", ""), null, null, null);
    }
    return known == PigStorage.class ? ofSubclass(op) : Piggybank.load(script, inputs, op, known);
  }

  /** A subclass's arguments may mean anything, so we look at what it has made of them. */
  private static TextLoad ofSubclass(LOLoad op) throws Unsupported, IOException {
    PigStorage loader =
        (PigStorage) PigContext.instantiateFuncFromSpec(op.getFileSpec().getFuncSpec());
    for (String field : new String[] {"schema", "caster", "mRequiredColumns"}) {
      if (Internals.loaderField(PigStorage.class, field, loader) != null) {
        throw Subclasses.refusal(loader.getClass(), "sets PigStorage's field " + field);
      }
    }
    if (op.getDeterminedSchema() != null) {
      LoadCaster caster = loader.getLoadCaster();
      if (caster == null || caster.getClass() != Utf8StorageConverter.class) {
        throw Subclasses.refusal(loader.getClass(), "applies a stored schema with its own caster");
      }
    }
    return new TextLoad(
        delimitedBy((Byte) Internals.loaderField(PigStorage.class, "fieldDel", loader)),
        DelimitedStorage.tag(loader),
        Internals.requiredColumns(PigStorage.class, op.getLoadFunc()),
        null);
  }

  static Dialect delimitedBy(byte delimiter) {
    return new Dialect(Dialect.Flavor.STOCK, String.format("\\x%02x", delimiter), "");
  }

  /** Whether each row is one field, the line, which is never null. */
  boolean isWholeLines() {
    return dialect.flavor == Dialect.Flavor.RECORDS;
  }
}
