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

  /** The answer for a table that stands at this pointer. */
  public static Lookup of(Pointer pointer, @Nullable String knownTag) {
    return pointer.tag().equals(knownTag) ? UNCHANGED : new Found(pointer);
  }

  /**
   * Asks about tables one at a time. A failure that they share ends the questions.
   *
   * @throws ReadException when the failure concerns them all
   */
  static Map<TableName, Lookup> each(List<TableName> tables, Function<TableName, Lookup> ask) {
    Map<TableName, Lookup> answers = new HashMap<>();
    for (TableName table : tables) {
      try {
        answers.put(table, ask.apply(table));
      } catch (ReadException e) {
        if (Discovery.concernsAll(e)) {
          throw e;
        }
        answers.put(table, new Failed(e));
      }
    }
    return answers;
  }

  /** Where a listed table stands, for a caller that showed no tag and cannot go on without it. */
  static Pointer pointerOf(TableName table, @Nullable Lookup answer) {
    if (answer instanceof Found found) {
      return found.pointer();
    }
    throw answer instanceof Failed failed
        ? failed.cause()
        : new ReadException(
            Reason.NOT_FOUND,
            table
                + " is listed but cannot be loaded. Unless it was dropped just now, check that the"
                + " user may read it: some catalogs hide what they deny.");
  }

  /** The known tag still holds. */
  record Unchanged() implements Lookup {}

  record Found(Pointer pointer) implements Lookup {}

  /** A direct read said that there is no such table. Absence from a listing is not enough. */
  record Missing() implements Lookup {}

  record Failed(ReadException cause) implements Lookup {}
}
