package io.bergwatch.source.history;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.table.HistoryEntry;
import io.bergwatch.model.table.HistoryMerge;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.TableSchema;
import io.bergwatch.model.table.VisibleActivity;
import io.bergwatch.model.table.Warning;
import io.bergwatch.source.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a table from its cursor to the present. */
public final class TableReader {
  /** Whether to read even if the pointer is unchanged: a Delta log grows independently of it. */
  public static boolean needsDeltaProbe(TableFacts cursor) {
    return cursor.delta() != null;
  }

  /**
   * Reads what has happened since the cursor.
   *
   * @param pointer null if the catalog says that the cursor's tag is still current
   * @param cursor null on the first read
   * @return empty when nothing differs from the cursor
   * @throws ReadException when the Iceberg metadata cannot be read. A Delta log failure is reported
   *     in {@link DeltaFacts#problem} instead.
   */
  public static Optional<Observation> read(
      @Nullable Pointer pointer, @Nullable TableFacts cursor, Storage storage, ReadScope scope) {
    if (pointer == null && cursor == null) {
      throw new IllegalArgumentException("A first read needs a pointer");
    }
    IcebergReader iceberg = new IcebergReader(pointer, cursor, storage, scope);
    DeltaReader delta = new DeltaReader(pointer, cursor, iceberg, storage, scope);
    // The Delta log is read first, because it shows whether this is still the same table.
    DeltaReader.Result fromDelta = delta.read();
    IcebergReader.Result fromIceberg = iceberg.read(fromDelta.facts() != null);
    boolean complete = fromIceberg.complete() && fromDelta.complete();

    List<Warning> warnings = new ArrayList<>(fromIceberg.warnings());
    warnings.addAll(fromDelta.warnings());
    String tag = pointer == null ? requireNonNull(cursor).tag() : pointer.tag();
    TableFacts facts =
        new TableFacts(
            complete ? tag : null,
            scope.branch(),
            fromIceberg.facts(),
            fromDelta.facts(),
            List.copyOf(warnings));

    facts = withoutRemovedLog(facts);
    List<HistoryEntry> history = new ArrayList<>();
    Stream.ofNullable(fromDelta.recreation()).forEach(history::add);
    history.addAll(HistoryMerge.merge(fromDelta.history(), fromIceberg.history()));
    if (history.isEmpty() && facts.equals(cursor)) {
      return Optional.empty();
    }
    TableSchema deltaSchema =
        complete && facts.iceberg() != null ? delta.pendingSchema(fromDelta).orElse(null) : null;
    return Optional.of(new Observation(facts, history, deltaSchema, complete));
  }

  /** A table that is now written as Iceberg keeps the converter's properties, but needs no log. */
  private static TableFacts withoutRemovedLog(TableFacts facts) {
    Problem problem = facts.delta() == null ? null : facts.delta().problem();
    boolean removed = problem != null && problem.code() == Reason.NOT_FOUND;
    return removed && VisibleActivity.hasLeftDelta(facts)
        ? new TableFacts(facts.tag(), facts.branch(), facts.iceberg(), null, facts.warnings())
        : facts;
  }
}
