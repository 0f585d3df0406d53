package io.bergwatch.signal.volume;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.bergwatch.model.Key;
import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.HistoryEntry;
import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.signal.Assessment;
import io.bergwatch.signal.Evaluation;
import io.bergwatch.signal.KindDescription;
import io.bergwatch.signal.Signal;
import io.bergwatch.signal.freshness.Freshness;
import io.bergwatch.signal.freshness.Verdict;
import io.bergwatch.support.json.SchemaName;
import io.bergwatch.support.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Finds tables that lost many of their rows, or got far more or far fewer than usual. */
public final class VolumeSignal implements Signal<Volume, Void> {
  @JsonTypeName("lost_rows")
  @SchemaName("Evidence.LostRows")
  public record LostRows(long rowsBefore, long rows) implements Evidence {}

  /** How many rows were added in a period, and how many usually are. */
  @JsonTypeName("unusual_load")
  @SchemaName("Evidence.UnusualLoad")
  public record UnusualLoad(Instant from, Instant until, long rows, long usualLow, long usualHigh)
      implements Evidence {
    boolean tooSmall() {
      return rows < usualLow;
    }
  }

  public static final IncidentKind KIND = new IncidentKind("volume");

  private static final Definition<Volume, Void> DEFINITION =
      new Definition<>(
          new KindDescription(
              KIND,
              "Odd volume",
              "warn",
              "bars",
              "tables with unusual volume",
              new KindDescription.Acceptance(
                  "Accept volume",
                  "This change in the number of rows counts as intended, and the incident resolves.",
                  "The volume is accepted, and the incident resolved.")),
          new VolumeSettings(),
          List.of(LostRows.class, UnusualLoad.class),
          new Key<>("volume", Volume.class),
          null,
          List.of());

  @Override
  public Definition<Volume, Void> definition() {
    return DEFINITION;
  }

  @Override
  public ReadScope extend(ReadScope scope, Policy policy) {
    return policy.rule(VolumeRule.KEY) == null ? scope : scope.forLearning();
  }

  @Override
  public @Nullable Volume update(@Nullable Volume state, Observation observation, Evaluation at) {
    VolumeRule rule = at.policy().rule(VolumeRule.KEY);
    if (rule == null) {
      return null;
    }
    Volume volume = requireNonNullElse(state, Volume.NONE);
    // The load that ends a stale time makes up for it, and says nothing about what is usual.
    Freshness before = at.previous().measurement(Freshness.KEY);
    if (before != null && before.verdict() == Verdict.STALE) {
      volume = volume.interrupted(at.seenAt(), rule);
    }
    return count(volume, observation.history(), at.firstSight(), rule, at);
  }

  /** What the new rule counts differently starts over from the commits that the table keeps. */
  @Override
  public @Nullable Volume changePolicy(@Nullable Volume volume, Policy before, Evaluation at) {
    VolumeRule earlier = before.rule(VolumeRule.KEY);
    VolumeRule rule = at.policy().rule(VolumeRule.KEY);
    if (rule == null) {
      return null;
    }
    if (!before.branch().equals(at.policy().branch())) {
      return Volume.NONE;
    }
    return volume != null && earlier != null && earlier.period().equals(rule.period())
        ? volume.under(rule)
        : count(Volume.NONE, at.commits(), true, rule, at);
  }

  private static Volume count(
      Volume before,
      List<? extends HistoryEntry> history,
      boolean backfill,
      VolumeRule rule,
      Evaluation at) {
    Volume volume = before;
    boolean totalUnknown = false;
    for (HistoryEntry entry : history) {
      Instant time = at.timeOf(entry);
      volume = backfill ? volume.withoutOldLoss(time) : volume;
      if (entry instanceof Change.Gap) {
        volume = volume.beforeGap(mayHaveHadDeleteFiles(at));
        totalUnknown = true;
      } else if (entry instanceof Change.Rollback rollback) {
        Long restored = rowsAfter(rollback, at);
        volume = restored == null ? volume : volume.resetTo(restored, time, rule);
        totalUnknown = restored == null;
      } else if (entry instanceof Change.Commit commit && totalUnknown) {
        volume = volume.resumedBefore(commit, time, rule);
        totalUnknown = false;
      }
      volume = entry instanceof Change change ? volume.after(change, time, rule) : volume;
    }
    IcebergFacts now = at.facts().iceberg();
    if (totalUnknown && now != null && now.footprint().records() != null) {
      volume = volume.resetTo(now.footprint().records(), at.seenAt(), rule);
    }
    return backfill ? volume.withoutOldLoss(at.seenAt()) : volume;
  }

  private static boolean mayHaveHadDeleteFiles(Evaluation at) {
    IcebergFacts previous = at.previous().iceberg();
    return previous == null || requireNonNullElse(previous.footprint().deleteFiles(), 0L) > 0;
  }

  /** Null when the commit that it went back to is not kept. */
  private static @Nullable Long rowsAfter(Change.Rollback rollback, Evaluation at) {
    if (rollback.toSnapshotId() == null) {
      return 0L;
    }
    for (Change change : at.commits()) {
      if (change instanceof Change.Commit commit
          && commit.snapshotId().equals(rollback.toSnapshotId())) {
        return commit.totalRecords();
      }
    }
    return null;
  }

  @Override
  public @Nullable Volume accept(@Nullable Volume volume, Evidence evidence, Instant at) {
    return volume == null ? null : volume.accepting(evidence, at);
  }

  @Override
  public Assessment evaluate(@Nullable Volume volume, @Nullable Void none, Evaluation at) {
    VolumeRule rule = at.policy().rule(VolumeRule.KEY);
    if (rule == null || volume == null) {
      return Assessment.NOT_WATCHED;
    }
    RowCount count = volume.count();
    if (count != null && count.lostAt() != null && at.passed(count.lostAt().plus(rule.settle()))) {
      LostRows lost = new LostRows(count.peak(), count.rows());
      return new Assessment.Unhealthy(
          finding(describe(lost, count.lostAt()), lost, count.lostAt(), at));
    }
    Loads loads = volume.loads();
    if (loads == null || rule.loadFactor() == null) {
      return Assessment.HEALTHY;
    }
    return loads
        .unusual(rule, at.passed(loads.end(rule).plus(rule.settle())))
        .<Assessment>map(
            load ->
                new Assessment.Unhealthy(
                    finding(describe(load), load, load.from(), at),
                    load.tooSmall() ? IncidentKind.STALE : null))
        .orElse(Assessment.HEALTHY);
  }

  private static Finding finding(String summary, Evidence evidence, Instant since, Evaluation at) {
    String remedy = "Check the last loads, and accept the volume if it was intended.";
    return new Finding(KIND, at.policy().alerting().severity(), summary, remedy, evidence, since);
  }

  private static String describe(LostRows lost, Instant since) {
    return String.format(
        Locale.ROOT,
        "lost %d%% of its rows: it has %,d now, and had %,d before the fall at %s. Roll back or reload; if that was intended, accept it",
        (int) (100.0 * (lost.rowsBefore() - lost.rows()) / lost.rowsBefore()),
        lost.rows(),
        lost.rowsBefore(),
        Text.time(since));
  }

  private static String describe(UnusualLoad load) {
    return String.format(
        Locale.ROOT,
        "got %s in the %s from %s; it usually gets %,d to %,d",
        Text.count(load.rows(), "row"),
        Text.span(Duration.between(load.from(), load.until())),
        Text.time(load.from()),
        load.usualLow(),
        load.usualHigh());
  }
}
