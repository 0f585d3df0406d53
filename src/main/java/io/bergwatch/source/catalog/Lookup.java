package io.bergwatch.source.catalog;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.history.Pointer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A catalog's answer about one table. */
public sealed interface Lookup {
  Lookup UNCHANGED = new Unchanged();
  Lookup MISSING = new Missing();
  Lookup OTHER_FORMAT = new OtherFormat();

  /** {@link #UNCHANGED} if the pointer has the known tag, and {@link Found} otherwise. */
  public static Lookup of(Pointer pointer, @Nullable String knownTag) {
    return pointer.tag().equals(knownTag) ? UNCHANGED : new Found(pointer);
  }

  /**
   * Looks up tables one at a time.
   *
   * @throws ReadException on the first failure that affects the whole catalog
   */
  static Map<TableName, Lookup> each(List<TableName> tables, Function<TableName, Lookup> lookup) {
    Map<TableName, Lookup> answers = new HashMap<>();
    for (TableName table : tables) {
      try {
        answers.put(table, lookup.apply(table));
      } catch (ReadException e) {
        // One broken table can cause a server error every time.
        if (e.problem().code().shared() && e.problem().code() != Reason.SERVER_ERROR) {
          throw e;
        }
        answers.put(table, new Failed(e));
      }
    }
    return answers;
  }

  record Unchanged() implements Lookup {}

  record Found(Pointer pointer) implements Lookup {}

  /** Loading the table showed that it does not exist. Absence from a listing is not enough. */
  record Missing() implements Lookup {}

  /**
   * The name belongs to a view, or to a table that is not Iceberg. Some catalogs list those too.
   */
  record OtherFormat() implements Lookup {}

  record Failed(ReadException cause) implements Lookup {}
}
