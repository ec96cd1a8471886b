package pigiron.translate;

import java.io.IOException;
import org.apache.pig.LoadFunc;
import org.apache.pig.newplan.logical.relational.LOJoin;
import org.apache.pig.newplan.logical.relational.LOLoad;
import pigiron.internals.Internals;
import pigiron.plan.Dialect;
import pigiron.plan.Json;
import pigiron.runtime.input.Load;
import pigiron.storage.CsvExcelStorage;

/** Decides whether a scan can stand in for Piggybank's CSVExcelStorage or CSVLoader. */
final class Piggybank {
  private static final String EXCEL = CsvExcelStorage.PIGGYBANKS;
  private static final String PLAIN = "org.apache.pig.piggybank.storage.CSVLoader";

  private Piggybank() {}

  /** Piggybank is a jar of the user's, so its classes are known only by name. */
  static boolean isCsv(Class<?> loader) {
    return loader.getName().equals(EXCEL) || loader.getName().equals(PLAIN);
  }

  /** {@code csv} is the class of Piggybank's that does the reading. */
  static TextLoad load(Script script, Inputs inputs, LOLoad op, Class<?> csv)
      throws Unsupported, IOException {
    LoadFunc loader = op.getLoadFunc();
    Class<?> type = loader.getClass();
    if (!PiggybankRelease.readsAsKnown(csv)) {
      throw Subclasses.refusal(type, "does not read as that of Piggybank 0.17 does");
    } else if (op.getFileSpec().getFileName().matches(".*\\.bz2?")) {
      throw Subclasses.refusal(type, "has its own way of reading bzip2");
    } else if (op.getDeterminedSchema() != null) {
      throw Subclasses.refusal(type, "finds a stored schema, and does not convert to its types");
    }
    boolean isExcel = csv.getName().equals(EXCEL);
    byte delimiter =
        isExcel ? (Byte) Internals.loaderField(csv, "fieldDelimiter", loader) : (byte) ',';
    boolean isMultiline = isExcel && setting(csv, loader, "multilineTreatment").equals("YES");
    boolean skipsHeader =
        isExcel && setting(csv, loader, "headerTreatment").equals("SKIP_INPUT_HEADER");
    Dialect dialect = TextLoad.delimitedBy(delimiter);
    if (delimiter == '"' || delimiter == '\n' || delimiter == '\r') {
      throw Subclasses.refusal(type, "has a quote or a line end for its delimiter");
    } else if ((isMultiline || skipsHeader) && feedsMergeJoin(script, op)) {
      throw Subclasses.refusal(type, "gives other rows if a merge join seeks in its file");
    } else if (skipsHeader) {
      Load files = inputs.listed(op, dialect);
      if (files == null || files.fixedFiles().size() != 1) {
        throw Subclasses.refusal(
            type,
            "skips the headers of only those files that its first task reads. Load one file, or use"
                + " NewPigStorage with -csv -header");
      }
    }
    return new TextLoad(
        dialect,
        null,
        Internals.requiredColumns(csv, loader),
        Json.object("isExcel", isExcel, "isMultiline", isMultiline, "skipsHeader", skipsHeader));
  }

  /** The name of the constant that CSVExcelStorage has made of one of its arguments. */
  static String setting(Class<?> csv, LoadFunc storage, String field) {
    return Internals.loaderField(csv, field, storage).toString();
  }

  private static boolean feedsMergeJoin(Script script, LOLoad op) {
    return Script.reachable(op, script::outputs, any -> true).stream()
        .anyMatch(next -> next instanceof LOJoin && Script.isMerge((LOJoin) next));
  }
}
