package io.bergwatch.query.view;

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
 * How far a Delta table's Iceberg metadata is behind. These names are released.
 *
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
    @Nullable Long lagVersions,
    @Nullable Double lagSeconds,
    @Nullable Instant oldestUnconvertedCommit,
    @Nullable Instant lastDataChange,
    boolean readersAffected,
    @Nullable List<SchemaChange> pendingSchemaChanges,
    @Nullable Problem error) {

  public static UniformReport of(
      UniformLag lag, DeltaFacts delta, @Nullable List<SchemaChange> pending, Instant now) {
    LastChange oldest = lag.oldestUnconverted();
    return new UniformReport(
        lag.state(),
        lag.deltaVersion(),
        lag.convertedVersion(),
        delta.convertedAt(),
        lag.versions(),
        lag.age(now).map(age -> age.toMillis() / 1e3).orElse(null),
        oldest != null && oldest.bound() == LastChange.Bound.EXACT ? oldest.at() : null,
        delta.log() == null ? null : delta.log().activity().lastData().time(),
        lag.affectedSince() != null,
        pending,
        delta.problem());
  }

  /** For a table whose last read no longer counts: the versions stay, and the lag is unknown. */
  public UniformReport outdated() {
    return new UniformReport(
        state == UniformState.IN_SYNC ? UniformState.UNKNOWN : state,
        deltaVersion,
        convertedDeltaVersion,
        convertedDeltaTimestamp,
        null,
        null,
        oldestUnconvertedCommit,
        lastDataChange,
        readersAffected,
        pendingSchemaChanges,
        error);
  }
}
