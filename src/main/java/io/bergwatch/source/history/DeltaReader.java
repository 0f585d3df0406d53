package io.bergwatch.source.history;

import static java.util.Comparator.naturalOrder;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.table.Activity;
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
import io.bergwatch.source.iceberg.DeltaConversion;
import io.bergwatch.source.iceberg.MetadataFile;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.source.storage.Storage;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a table's Delta log, if it has one, and reads how much of it was converted. */
final class DeltaReader {
  private static final String LOG = "_delta_log";

  /** {@code facts} is null if the table is not a Delta table. */
  record Result(
      @Nullable DeltaFacts facts,
      Change.@Nullable Recreation recreation,
      List<HistoryEntry> history,
      List<Warning> warnings,
      boolean complete) {

    static Result of(@Nullable DeltaFacts facts) {
      return new Result(facts, null, List.of(), List.of(), true);
    }
  }

  private record Source(
      String log, DeltaHistory.ReportedVersions reported, @Nullable Instant convertedAt) {}

  private final @Nullable Pointer pointer;
  private final @Nullable TableFacts cursor;
  private final @Nullable DeltaFacts known;
  private final IcebergReader iceberg;
  private final Storage storage;
  private final ReadScope scope;
  private @Nullable DeltaHistory history;

  DeltaReader(
      @Nullable Pointer pointer,
      @Nullable TableFacts cursor,
      IcebergReader iceberg,
      Storage storage,
      ReadScope scope) {
    this.pointer = pointer;
    this.cursor = cursor;
    this.known = cursor == null ? null : cursor.delta();
    this.iceberg = iceberg;
    this.storage = storage;
    this.scope = scope;
  }

  static boolean isDeltaWarning(Warning warning) {
    return warning.code().startsWith("delta_");
  }

  Result read() {
    Source source = source();
    if (source == null) {
      return Result.of(null);
    }
    DeltaFacts lastRead = known == null || known.log() != null ? known : known.lastRead();
    Pointer.DeltaHint hint = pointer == null ? null : pointer.delta();
    history =
        new DeltaHistory(
            storage, source.log(), scope, hint == null ? Map.of() : hint.stagedCommits());
    DeltaHistory.Result delta;
    try {
      delta = history.read(source.reported(), lastRead);
    } catch (ReadException e) {
      return Result.of(
          new DeltaFacts(
              source.log(),
              source.reported().converted(),
              source.convertedAt(),
              lastConversion(source.reported().converted(), source.convertedAt()),
              null,
              e.problem(),
              lastRead));
    }
    Change.Recreation recreation =
        delta.replaced()
            ? new Change.Recreation(
                delta.history().isEmpty()
                    ? delta.log().activity().lastCommit().at()
                    : delta.history().get(0).at(),
                requireNonNull(requireNonNull(lastRead).log()).tableId(),
                delta.log().tableId())
            : null;
    Instant convertedAt = delta.converted() == null ? null : source.convertedAt();
    Instant lastConversion =
        lastConversion(delta.converted(), committedAt(delta.log(), convertedAt));
    return new Result(
        new DeltaFacts(
            source.log(), delta.converted(), convertedAt, lastConversion, delta.log(), null, null),
        recreation,
        delta.history(),
        delta.warnings(),
        delta.complete());
  }

  /** The time of the converted commit, by the converter or by the log, whichever is later. */
  private static @Nullable Instant committedAt(DeltaFacts.Log log, @Nullable Instant convertedAt) {
    Activity converted = log.convertedActivity();
    return Stream.of(convertedAt, converted == null ? null : converted.lastCommit().at())
        .filter(Objects::nonNull)
        .max(naturalOrder())
        .orElse(null);
  }

  /** It is remembered for as long as the version stands, because its snapshot may expire. */
  private @Nullable Instant lastConversion(@Nullable Long version, @Nullable Instant committedAt) {
    Instant remembered =
        known != null && Objects.equals(known.convertedVersion(), version)
            ? known.lastConversion()
            : null;
    MetadataFile file = pointer == null ? null : iceberg.file();
    if (file == null || (remembered != null && iceberg.isKnownTable(file))) {
      return remembered;
    }
    return version == null || committedAt == null ? null : file.endOfConversionAfter(committedAt);
  }

  private @Nullable Source source() {
    if (pointer == null && known == null && scope.deltaLog() == null) {
      return null;
    }
    if (pointer == null && known != null && known.log() != null) {
      IcebergFacts converted = requireNonNull(cursor).iceberg();
      return new Source(
          logLocation(known.logLocation()),
          new DeltaHistory.ReportedVersions(
              known.convertedVersion(),
              converted == null ? null : converted.updatedAt(),
              known.log().bookmark().externalConverter(),
              null),
          known.convertedAt());
    }
    MetadataFile file = iceberg.file();
    DeltaConversion conversion = file == null ? null : file.conversion();
    Pointer.DeltaHint hint =
        pointer != null
            ? pointer.delta()
            : known != null
                ? new Pointer.DeltaHint(
                    known.convertedVersion(), known.convertedAt(), null, Map.of())
                : null;
    if (conversion == null && hint == null && scope.deltaLog() == null) {
      return null;
    }
    conversion = requireNonNullElse(conversion, new DeltaConversion(null, null, false));
    hint = requireNonNullElse(hint, Pointer.DeltaHint.EMPTY);
    Long version = hint.convertedVersion() != null ? hint.convertedVersion() : conversion.version();
    return new Source(
        logLocation(
            pointer == null && known != null
                ? known.logLocation()
                : Locations.child(root(file), LOG)),
        new DeltaHistory.ReportedVersions(
            version == null || version < 0 ? null : version,
            file == null ? null : file.updatedAt(),
            conversion.external(),
            hint.head()),
        hint.convertedAt() != null ? hint.convertedAt() : conversion.at());
  }

  private String logLocation(String defaultLocation) {
    return Locations.normalize(requireNonNullElse(scope.deltaLog(), defaultLocation));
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
    // Databricks keeps the Iceberg metadata in the subfolder _iceberg.
    return Locations.name(file.paths().root()).equals("_iceberg")
        ? Locations.parent(file.paths().root())
        : file.paths().root();
  }

  /** An unreadable schema is ignored, so that the conversion lag is still reported. */
  Optional<TableSchema> pendingSchema(Result result) {
    DeltaFacts.Log log = result.facts() == null ? null : result.facts().log();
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
