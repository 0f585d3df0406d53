package io.bergwatch.query;

import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.DeltaFacts;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.signal.uniform.UniformLag;
import io.bergwatch.signal.uniform.UniformState;
import io.bergwatch.support.json.SchemaName;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a Delta table's Iceberg metadata is behind. The field names are public API.
 *
 * @param lastConversion when Iceberg readers got the converted version
 * @param lastDataChange as Delta readers see it
 * @param pendingSchemaChanges null where they were not looked up, as in a list of tables
 * @param error why the Delta log cannot be read
 */
@SchemaName("UniformReport")
public record UniformReport(
    UniformState state,
    @Nullable Long deltaVersion,
    @Nullable Long convertedDeltaVersion,
    @Nullable Instant convertedDeltaTimestamp,
    @Nullable Instant lastConversion,
    @Nullable Long lagVersions,
    @Nullable Double lagSeconds,
    @Nullable Instant oldestUnconvertedCommit,
    @Nullable Instant lastDataChange,
    boolean readersAffected,
    @Nullable List<SchemaChange> pendingSchemaChanges,
    @Nullable Problem error) {

  /** Null for a table without Delta. If its last read is not current, its lag is unknown. */
  public static @Nullable UniformReport of(
      TableStatus table, boolean current, @Nullable List<SchemaChange> pending, Instant now) {
    UniformLag lag = table.measurement(UniformLag.KEY);
    DeltaFacts delta = table.facts() == null ? null : table.facts().delta();
    if (lag == null || delta == null) {
      return null;
    }
    LastChange oldest = lag.oldestUnconverted();
    return new UniformReport(
        !current && lag.state() == UniformState.IN_SYNC ? UniformState.UNKNOWN : lag.state(),
        lag.deltaVersion(),
        lag.convertedVersion(),
        delta.convertedAt(),
        delta.lastConversion(),
        current ? lag.versions() : null,
        lag.age(now).filter(age -> current).map(age -> age.toMillis() / 1e3).orElse(null),
        oldest != null && oldest.bound() == LastChange.Bound.EXACT ? oldest.at() : null,
        delta.log() == null ? null : delta.log().activity().lastData().time(),
        lag.affectedSince() != null,
        pending,
        delta.problem());
  }
}
