package io.bergwatch.source.history;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.table.HistoryEntry;
import io.bergwatch.model.table.HistoryMerge;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.TableSchema;
import io.bergwatch.model.table.Warning;
import io.bergwatch.source.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a table from its cursor to the present. */
public final class TableReader {
  private TableReader() {}

  /**
   * Whether an unchanged pointer still calls for a read: a Delta log moves while the pointer
   * stands.
   */
  public static boolean probes(TableFacts cursor) {
    return cursor.delta() != null;
  }

  /**
   * Reads what has happened since the cursor.
   *
   * @param pointer null when the catalog says that the cursor's tag still holds
   * @param cursor null at first sight
   * @return empty when nothing differs from the cursor
   * @throws ReadException when the Iceberg metadata cannot be read. Trouble with a Delta log is
   *     {@link DeltaFacts#problem} instead.
   */
  public static Optional<Observation> read(
      @Nullable Pointer pointer, @Nullable TableFacts cursor, Storage storage, ReadScope scope) {
    if (pointer == null && cursor == null) {
      throw new IllegalArgumentException("A first read needs a pointer");
    }
    IcebergSide iceberg = new IcebergSide(pointer, cursor, storage, scope);
    DeltaSide delta = new DeltaSide(pointer, cursor, iceberg, storage, scope);
    // The Delta log goes first, since it knows whether this is still the same table.
    DeltaSide.Reading fromDelta = delta.read();
    IcebergSide.Reading fromIceberg = iceberg.read(fromDelta.facts() != null);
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
}
