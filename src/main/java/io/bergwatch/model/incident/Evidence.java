package io.bergwatch.model.incident;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.signal.freshness.FreshnessClock;
import io.bergwatch.support.json.SchemaName;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The facts behind an incident. */
@SchemaName("Evidence")
public sealed interface Evidence {

  /**
   * Of {@code stale}. {@code lastChange} is by the rule's clock, and null if there never was one.
   */
  @JsonTypeName("missed_deadline")
  @SchemaName("Evidence.MissedDeadline")
  record MissedDeadline(
      FreshnessClock clock,
      LastChange.Bound bound,
      @Nullable Instant lastChange,
      Instant deadline,
      int maintenanceCommitsSince,
      int emptyCommitsSince)
      implements Evidence {}

  /** Of {@code uniform_lag}. */
  @JsonTypeName("conversion_lag")
  @SchemaName("Evidence.ConversionLag")
  record ConversionLag(
      long deltaVersion,
      @Nullable Long convertedDeltaVersion,
      long lagVersions,
      Instant affectedSince)
      implements Evidence {}

  /** Of {@code schema_drift}: the first few of {@code total} breaking changes from the baseline. */
  @JsonTypeName("breaking_changes")
  @SchemaName("Evidence.BreakingChanges")
  record BreakingChanges(List<SchemaChange> changes, int total) implements Evidence {}

  /** Of {@code volume}. */
  @JsonTypeName("lost_rows")
  @SchemaName("Evidence.LostRows")
  record LostRows(long rowsBefore, long rows) implements Evidence {}

  /** Of {@code volume}: how many rows were added in a period, and how many usually are. */
  @JsonTypeName("unusual_load")
  @SchemaName("Evidence.UnusualLoad")
  record UnusualLoad(Instant from, Instant until, long rows, long usualLow, long usualHigh)
      implements Evidence {
    public boolean tooSmall() {
      return rows < usualLow;
    }
  }

  /** Of {@code dropped}. */
  @JsonTypeName("last_seen")
  @SchemaName("Evidence.LastSeen")
  record LastSeen(@Nullable String metadataLocation) implements Evidence {}

  /** Of {@code unreadable} and {@code catalog_unreachable}. */
  @JsonTypeName("failed_reads")
  @SchemaName("Evidence.FailedReads")
  record FailedReads(Reason code, String message, int tables) implements Evidence {}

  /** Of {@code unobserved}. */
  @JsonTypeName("overdue_polls")
  @SchemaName("Evidence.OverduePolls")
  record OverduePolls(int tables) implements Evidence {}
}
