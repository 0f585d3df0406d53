package io.bergwatch.source.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.DeltaFacts;
import io.bergwatch.model.table.HistoryEntry;
import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.TableSchema;
import io.bergwatch.model.table.Warning;
import io.bergwatch.source.delta.DeltaHistory;
import io.bergwatch.source.iceberg.Conversion;
import io.bergwatch.source.iceberg.MetadataFile;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.source.storage.Storage;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides whether a table has a Delta log, where it lies, and how much of it was converted. */
final class DeltaSide {
  private static final String LOG = "_delta_log";

  /** {@code facts} are null when the table has nothing to do with Delta. */
  record Reading(
      @Nullable DeltaFacts facts,
      Change.@Nullable Recreation recreation,
      List<HistoryEntry> history,
      List<Warning> warnings,
      boolean complete) {

    static Reading of(@Nullable DeltaFacts facts) {
      return new Reading(facts, null, List.of(), List.of(), true);
    }
  }

  private record Source(String log, DeltaHistory.Claims claims, @Nullable Instant convertedAt) {}

  private final @Nullable Pointer pointer;
  private final @Nullable TableFacts cursor;
  private final @Nullable DeltaFacts known;
  private final IcebergSide iceberg;
  private final Storage storage;
  private final ReadScope scope;
  private @Nullable DeltaHistory history;

  DeltaSide(
      @Nullable Pointer pointer,
      @Nullable TableFacts cursor,
      IcebergSide iceberg,
      Storage storage,
      ReadScope scope) {
    this.pointer = pointer;
    this.cursor = cursor;
    this.known = cursor == null ? null : cursor.delta();
    this.iceberg = iceberg;
    this.storage = storage;
    this.scope = scope;
  }

  static boolean isItsOwn(Warning warning) {
    return warning.code().startsWith("delta_");
  }

  Reading read() {
    Source source = source();
    if (source == null) {
      return Reading.of(null);
    }
    DeltaFacts lastRead = known == null || known.log() != null ? known : known.lastRead();
    history = new DeltaHistory(storage, source.log(), scope.recentCommits(), scope.fullHistory());
    DeltaHistory.Result result;
    try {
      result = history.read(source.claims(), lastRead);
    } catch (ReadException e) {
      return Reading.of(
          new DeltaFacts(
              source.log(),
              source.claims().converted(),
              source.convertedAt(),
              null,
              e.problem(),
              lastRead));
    }
    Change.Recreation recreation =
        result.replaced()
            ? new Change.Recreation(
                result.history().isEmpty()
                    ? result.log().activity().lastCommit().at()
                    : result.history().get(0).at(),
                requireNonNull(requireNonNull(lastRead).log()).tableId(),
                result.log().tableId())
            : null;
    Instant convertedAt = result.converted() == null ? null : source.convertedAt();
    return new Reading(
        new DeltaFacts(source.log(), result.converted(), convertedAt, result.log(), null, null),
        recreation,
        result.history(),
        result.warnings(),
        result.complete());
  }

  private @Nullable Source source() {
    if (pointer == null && known == null && scope.deltaLog() == null) {
      return null;
    }
    if (pointer == null && known != null && known.log() != null) {
      IcebergFacts converted = requireNonNull(cursor).iceberg();
      return new Source(
          logAt(known.logLocation()),
          new DeltaHistory.Claims(
              known.convertedVersion(),
              converted == null ? null : converted.updatedAt(),
              known.log().bookmark().externalConverter(),
              null),
          known.convertedAt());
    }
    MetadataFile file = iceberg.file();
    Conversion conversion = file == null ? null : file.conversion();
    Pointer.DeltaHint hint =
        pointer != null
            ? pointer.delta()
            : known != null
                ? new Pointer.DeltaHint(known.convertedVersion(), known.convertedAt(), null)
                : null;
    if (conversion == null && hint == null && scope.deltaLog() == null) {
      return null;
    }
    conversion = requireNonNullElse(conversion, new Conversion(null, null, false));
    hint = requireNonNullElse(hint, Pointer.DeltaHint.EMPTY);
    Long version = hint.convertedVersion() != null ? hint.convertedVersion() : conversion.version();
    return new Source(
        logAt(
            pointer == null && known != null
                ? known.logLocation()
                : Locations.child(root(file), LOG)),
        new DeltaHistory.Claims(
            version == null || version < 0 ? null : version,
            file == null ? null : file.updatedAt(),
            conversion.external(),
            hint.head()),
        hint.convertedAt() != null ? hint.convertedAt() : conversion.at());
  }

  private String logAt(String usual) {
    return Locations.normalize(requireNonNullElse(scope.deltaLog(), usual));
  }

  private String root(@Nullable MetadataFile file) {
    if (pointer != null && pointer.tableLocation() != null) {
      return pointer.tableLocation();
    }
    if (file == null) {
      throw new ReadException(
          Reason.BAD_RESPONSE,
          "The catalog gives neither a metadata file nor a location for this table. Check its entry there.");
    }
    // Databricks keeps the Iceberg side in a folder of its own.
    return Locations.name(file.root()).equals("_iceberg")
        ? Locations.parent(file.root())
        : file.root();
  }

  /**
   * A schema that cannot be understood is no reason to hold back the lag, which shows it anyway.
   */
  Optional<TableSchema> pendingSchema(Reading reading) {
    DeltaFacts.Log log = reading.facts() == null ? null : reading.facts().log();
    if (history == null || log == null) {
      return Optional.empty();
    }
    try {
      return history.pendingSchema(log, () -> requireNonNull(iceberg.file()).layout().schema());
    } catch (ReadException e) {
      if (e.problem().code().shared()) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
