package io.bergwatch.pipeline.poll;

import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.TableName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One table on this replica. Nothing here is durable: it only keeps polls of the table from
 * overlapping, and knows whether one is owed. Times are epoch milliseconds.
 */
final class PollState {
  private enum Phase {
    IDLE,
    READING,
    /** Reported, and not yet seen in the read model: a poll now would start from an old cursor. */
    REPORTED
  }

  /** A table that is being read is not overdue for this long, so a slow one shames no others. */
  private static final long READ_ALLOWANCE = 90_000;

  /** Kafka took the report, but nothing came of it for this long. */
  private static final long REPORT_LOST = 120_000;

  final TableName table;
  final String key;
  final int shard;

  private PollAttempt.Resolved policy;
  private BatchSchedule rota;
  private Phase phase = Phase.IDLE;
  private long phaseSince;
  private long owedSince;
  private long nextDue;
  private long reportedRevision;
  private boolean wantedAgain;
  private @Nullable Instant refreshSeen;

  PollState(
      TableName table,
      String key,
      int shard,
      PollAttempt.Resolved policy,
      BatchSchedule rota,
      long owedSince) {
    this.table = table;
    this.key = key;
    this.shard = shard;
    this.policy = policy;
    this.rota = rota;
    this.owedSince = owedSince;
  }

  synchronized PollAttempt.Resolved policy() {
    return policy;
  }

  synchronized BatchSchedule rota() {
    return rota;
  }

  synchronized void reassign(PollAttempt.Resolved policy, BatchSchedule rota, long now) {
    if (!rota.equals(this.rota) && owedSince > now) {
      owedSince = rota.slotAfter(now);
    }
    this.policy = policy;
    this.rota = rota;
  }

  /** When the next poll whose result gets through is, or was, due. */
  synchronized long owedSince() {
    return phase == Phase.READING ? Math.max(owedSince, phaseSince + READ_ALLOWANCE) : owedSince;
  }

  /** Starts a poll, unless one is under way. An urgent one that has to wait is made afterwards. */
  synchronized boolean begin(long now, boolean urgent) {
    if (phase == Phase.READING || (phase == Phase.REPORTED && now - phaseSince < REPORT_LOST)) {
      wantedAgain |= urgent;
      return false;
    }
    phase = Phase.READING;
    phaseSince = now;
    wantedAgain = false;
    return true;
  }

  /** The poll needs no report. Returns whether another is wanted at once. */
  synchronized boolean settle(long nextDue) {
    phase = Phase.IDLE;
    owedSince = nextDue;
    return wantedAgain;
  }

  /** The poll's report is on its way; with {@code more}, it left some history for the next. */
  synchronized void reported(long revision, boolean more, long now, long nextDue) {
    phase = Phase.REPORTED;
    phaseSince = now;
    reportedRevision = revision;
    wantedAgain |= more;
    this.nextDue = nextDue;
  }

  /** The poll, or its report, came to nothing, so it is still owed. */
  synchronized void abandon() {
    phase = Phase.IDLE;
  }

  /** Takes note of a new status. Returns whether a poll is wanted at once. */
  synchronized boolean observe(@Nullable TableStatus status, long now) {
    Instant refresh = status == null ? null : status.refreshRequestedAt();
    boolean refreshed = refresh != null && !refresh.equals(refreshSeen);
    refreshSeen = refresh;
    boolean answered =
        phase == Phase.REPORTED && (status == null || status.revision() != reportedRevision);
    return (answered && settle(Math.max(nextDue, rota.slotAfter(now)))) || refreshed;
  }
}
