package io.bergwatch.model.event;

import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.table.TableName;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The circumstances of one poll.
 *
 * @param revision of the status that the poller saw beforehand, or 0 for none. The event counts
 *     only if that is still current, which removes repeats, and late events from a former owner.
 * @param snoozedUntil the end of a snooze of a pattern that matches the table
 * @param runningSince when the poller last started, or resumed after it was suspended
 * @param expected the latest announcement of a change to the table, which may have run out
 * @param newName whether the catalog's earlier listings did not have the table
 * @param watchedSince since when its catalog has been watched
 * @param besideFirstRelease whether a replica of the first release is running. It would skip a
 *     record with a kind of incident, or a resolution, that was added later.
 * @param usesLineage whether any lineage is known, so that a new finding will get an attribution
 */
@RecordBuilder
public record Poll(
    TableName table,
    long revision,
    Instant startedAt,
    Instant finishedAt,
    Policy policy,
    @Nullable Instant snoozedUntil,
    @Nullable Instant runningSince,
    @Nullable ExpectedChange expected,
    boolean newName,
    @Nullable Instant watchedSince,
    boolean besideFirstRelease,
    boolean usesLineage)
    implements PollBuilder.With {

  /** A poll outside the service, which knows of no snooze and of no earlier listing. */
  public static Poll of(
      TableName table, long revision, Instant startedAt, Instant finishedAt, Policy policy) {
    return new Poll(
        table,
        revision,
        startedAt,
        finishedAt,
        policy,
        null,
        null,
        null,
        false,
        null,
        false,
        false);
  }
}
