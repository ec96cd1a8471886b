package pigiron.io;

import static org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter.PENDING_DIR_NAME;
import static org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter.SUCCEEDED_FILE_NAME;
import static pigiron.io.CheckedFiles.child;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.logging.LogFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the files at a location so that the change can be undone from any point. It renames one
 * file at a time, because an object store cannot rename a directory atomically.
 *
 * <ol>
 *   <li>{@link #begin} writes a journal of the old and the new names, puts up {@link Guards} that
 *       make readers fail, moves the old files to a backup, and creates the mark "installing".
 *   <li>The caller moves the new files in.
 *   <li>{@link #finish} removes the guards and then the journal, which commits the change. Only
 *       then is the backup deleted.
 * </ol>
 *
 * <p>While the journal exists, {@link #rollBack} brings the old files back. It can itself be
 * interrupted and repeated. A reader does not roll back unasked, because it cannot tell a dead
 * writer from a slow one.
 */
public final class Replacement {
  /** The setting that lets a LOAD roll back. */
  public static final String RESTORE = "pigiron.overwrite.restore";

  private static final String HIDDEN_DIRECTORY = "_overwrite";

  private final CheckedFiles files;
  private final Path location;

  /** Whether the old output is a plain file, which has to make way for a directory. */
  private final boolean replacesFile;

  /** The old files' names are relative to this directory. */
  private final Path root;

  /** Holds the journal and the backup: inside a directory, or beside a plain file. */
  private final Path work;

  private Replacement(CheckedFiles files, Path location, boolean replacesFile) {
    this.files = files;
    this.location = location;
    this.replacesFile = replacesFile;
    root = replacesFile ? location.getParent() : location;
    work =
        child(root, replacesFile ? "." + location.getName() + PENDING_DIR_NAME : HIDDEN_DIRECTORY);
  }

  /** The replacement of what is at {@code location} now. */
  public static Replacement of(Path location, Configuration conf) throws IOException {
    CheckedFiles files = new CheckedFiles(location.getFileSystem(conf));
    return new Replacement(files, files.qualify(location), files.isFile(location));
  }

  /** The replacement of {@code location} that has begun and not ended, if there is one. */
  private static @Nullable Replacement unfinished(
      Path location, Configuration conf, boolean isForReading) throws IOException {
    CheckedFiles files = new CheckedFiles(location.getFileSystem(conf));
    Replacement inside = new Replacement(files, files.qualify(location), false);
    FileStatus status = files.status(location);
    if (status != null && status.isFile() && isForReading) {
      // A plain file is whole, whatever lies beside it.
      return null;
    }
    if (status != null && status.isDirectory() && files.exists(inside.journal())) {
      return inside;
    }
    Replacement beside = inside.leftBeside();
    return beside != null && files.exists(beside.journal()) ? beside : null;
  }

  /** The same for a LOAD's path or pattern. */
  private static @Nullable Replacement inTheWayOf(Path pattern, Configuration conf)
      throws IOException {
    try {
      return unfinished(fixedPart(pattern), conf, true);
    } catch (AccessDeniedException | AccessControlException e) {
      // A reader may be allowed only the files that it names. The guards still stop it.
      return null;
    }
  }

  /** The replacement of a plain file that has left something beside the location, if any has. */
  private @Nullable Replacement leftBeside() throws IOException {
    try {
      Replacement beside = location.isRoot() ? null : new Replacement(files, location, true);
      return beside != null && files.exists(beside.work) ? beside : null;
    } catch (AccessDeniedException e) {
      // A bucket's policy may open nothing but the location itself.
      return null;
    }
  }

  /** The part of a LOAD's path that comes before any wildcard. */
  private static Path fixedPart(Path pattern) {
    Path path = pattern;
    while (path.toUri().getPath().matches("(?s).*[*?\\[{\\\\].*")) {
      path = path.getParent();
    }
    return path;
  }

  /**
   * Fails if {@code location}, a path or pattern of a LOAD, is being replaced or was left half
   * replaced. Tables further down are not looked for: their guards stop the reader.
   */
  public static void refuseUnfinished(Path location, Configuration conf) throws IOException {
    Replacement unfinished = inTheWayOf(location, conf);
    if (unfinished != null) {
      throw new IOException(Guards.explanation(unfinished.location));
    }
  }

  /** Rolls back what {@link #refuseUnfinished} would refuse. */
  public static void restore(Path location, Configuration conf) throws IOException {
    Replacement unfinished = unfinished(fixedPart(location), conf, false);
    if (unfinished != null) {
      unfinished.rollBack();
    }
  }

  /**
   * If {@code location} is half replaced, the directory in which to look for the file {@code name}
   * that describes the old output; otherwise null.
   */
  public static @Nullable Path directoryOfOld(String name, Path location, Configuration conf)
      throws IOException {
    Replacement unfinished = inTheWayOf(location, conf);
    if (unfinished == null) {
      return null;
    }
    CheckedFiles files = unfinished.files;
    boolean isInPlace =
        unfinished.replacesFile
            || (!files.exists(unfinished.installing())
                && files.exists(child(unfinished.root, name)));
    return isInPlace ? unfinished.root : unfinished.backup();
  }

  /** Undoes all that a failed or killed job has done at {@code location}. */
  public static void undo(Path location, Configuration conf) throws IOException {
    Replacement unfinished = unfinished(location, conf, false);
    if (unfinished != null) {
      unfinished.rollBack();
    }
    Replacement idle = of(location, conf);
    idle.files.delete(idle.pending());
    idle.files.delete(idle.work);
    Replacement beside = idle.leftBeside();
    if (beside != null) {
      idle.files.delete(beside.work);
    }
  }

  /** Where the job's committer is to gather the new files. */
  public Path staging() {
    return replacesFile ? child(work, "new") : location;
  }

  /** Where the tasks' files wait for the commit. */
  public Path pending() {
    return child(staging(), PENDING_DIR_NAME);
  }

  /** Whether {@code path} is the directory of the journal and the backup. */
  public boolean keepsItsFilesIn(Path path) {
    return path.equals(work);
  }

  private Path journal() {
    return child(work, "journal");
  }

  private Path backup() {
    return child(work, "old");
  }

  /**
   * While this exists, a file with one of the new names is a new file. It is always inside the
   * location, so that it goes if a user deletes the location and fills it afresh.
   */
  private Path installing() {
    return child(location, HIDDEN_DIRECTORY + "/installing");
  }

  /**
   * Takes the old files away, and leaves the location ready for the new.
   *
   * @param old the files to remove from a directory, relative to it
   * @param added the names of all that the caller may then put into the location
   */
  public void begin(Collection<String> old, Collection<String> added) throws IOException {
    if (files.exists(journal())) {
      throw new IOException(Guards.explanation(location));
    }
    files.delete(backup());
    if (!replacesFile) {
      files.delete(installing());
    }
    Journal journal =
        new Journal(replacesFile ? Collections.singleton(location.getName()) : old, added);
    write(journal);
    Guards.create(files, root, outerGuards(journal), location);
    for (String name : journal.old) {
      files.moveIfPresent(child(root, name), child(backup(), name));
    }
    if (replacesFile) {
      // The directory arrives with its guards in it, or it would pass for an empty table.
      Guards.create(files, guardedDirectory(), Guards.namesFor(journal.added), location);
      files.move(guardedDirectory(), location);
    }
    files.write(installing(), new byte[0]);
  }

  private Path guardedDirectory() {
    return child(work, "guarded");
  }

  /** The guards that are up from before the first old file moves until the last is back. */
  private Set<String> outerGuards(Journal journal) {
    if (replacesFile) {
      return Collections.singleton(Guards.nameBeside(location.getName()));
    }
    List<String> names = new ArrayList<>(journal.added);
    // An old directory with a new file's name is gone by then, and so needs no guard.
    journal.old.stream()
        .filter(name -> !journal.added.contains(name.split("/", 2)[0]))
        .forEach(names::add);
    return Guards.namesFor(names);
  }

  /** Moves the new files from {@link #staging} to the location, unless these are the same. */
  public void install(Collection<String> names) throws IOException {
    if (replacesFile) {
      for (String name : names) {
        files.move(child(staging(), name), child(location, name));
      }
    }
  }

  /** Makes the change final. All the new files must be in place. */
  public void finish(boolean marksSuccess) throws IOException {
    Journal journal = read();
    if (replacesFile) {
      deleteAll(location, Guards.namesFor(journal.added));
    }
    deleteAll(root, outerGuards(journal));
    if (marksSuccess) {
      files.write(child(location, SUCCEEDED_FILE_NAME), new byte[0]);
    }
    files.delete(journal());
    try {
      files.delete(work);
      if (replacesFile) {
        files.delete(installing().getParent());
      }
    } catch (IOException e) {
      LogFactory.getLog("pigiron").warn("pigiron: the old output is left in " + work, e);
    }
  }

  private void rollBack() throws IOException {
    Journal journal = read();
    // Some of the new files may have left, and no later commit may take the rest for the whole.
    files.delete(pending());
    if (files.isDirectory(location) && files.exists(installing())) {
      Guards.create(files, root, outerGuards(journal), location);
      if (replacesFile) {
        Guards.create(files, location, Guards.namesFor(journal.added), location);
      }
      deleteAll(location, journal.added);
      files.delete(installing());
    }
    if (replacesFile && files.isDirectory(location)) {
      removeGuardedDirectory();
    }
    List<String> old = new ArrayList<>(journal.old);
    Collections.reverse(old);
    for (String name : old) {
      moveBack(name);
    }
    deleteAll(root, outerGuards(journal));
    files.delete(journal());
    files.delete(work);
  }

  /** It is renamed, because deleting its guards first would leave an empty table. */
  private void removeGuardedDirectory() throws IOException {
    files.delete(installing().getParent());
    if (Arrays.stream(files.list(location))
        .allMatch(file -> Guards.isGuard(file.getPath().getName()))) {
      files.delete(guardedDirectory());
      files.move(location, guardedDirectory());
    }
  }

  private void moveBack(String name) throws IOException {
    Path saved = child(backup(), name);
    Path place = child(root, name);
    FileStatus there = files.status(place);
    if (there == null) {
      files.moveIfPresent(saved, place);
      return;
    }
    // A rename that copies and then deletes may have stopped between the two.
    FileStatus copy = files.status(saved);
    if (copy != null && (there.isDirectory() || copy.getLen() != there.getLen())) {
      throw new IOException(
          "-overwrite cannot put "
              + saved
              + " back, because something else is now at "
              + place
              + ". Delete the one that you do not want");
    }
  }

  private void deleteAll(Path directory, Collection<String> names) throws IOException {
    for (String name : names) {
      files.delete(child(directory, name));
    }
  }

  /** It is written under another name first, so that a journal is always whole. */
  private void write(Journal journal) throws IOException {
    Path draft = child(work, "journal.draft");
    try (DataOutputStream out = files.create(draft)) {
      WritableUtils.writeStringArray(out, journal.old.toArray(new String[0]));
      WritableUtils.writeStringArray(out, journal.added.toArray(new String[0]));
    }
    files.move(draft, journal());
  }

  private Journal read() throws IOException {
    try (DataInputStream in = files.open(journal())) {
      List<String> old = Arrays.asList(WritableUtils.readStringArray(in));
      return new Journal(old, Arrays.asList(WritableUtils.readStringArray(in)));
    }
  }

  private static final class Journal {
    /** _SUCCESS comes first, so that it is the first to leave and the last to return. */
    final List<String> old;

    final Set<String> added;

    Journal(Collection<String> old, Collection<String> added) {
      this.old = new ArrayList<>(old);
      this.old.sort(Comparator.comparing(name -> !name.endsWith(SUCCEEDED_FILE_NAME)));
      this.added = new TreeSet<>(added);
    }
  }
}
