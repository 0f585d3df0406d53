package io.bergwatch.pipeline.poll;

import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.TableName;
import io.bergwatch.query.ReadModel;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One table on this replica. Nothing here is durable: it only keeps polls of the table from
 * overlapping, and knows whether one is due. Times are epoch milliseconds.
 */
final class PollState {
  private enum Phase {
    IDLE,
    READING,
    /** Reported, and not yet seen in the read model: a poll now would start from an old cursor. */
    REPORTED
  }

  /** A first attempt is not overdue for this long, so that a slow table delays no whole shard. */
  private static final long READ_ALLOWANCE = 90_000;

  /** A report that has not shown in the read model after this long is taken as lost. */
  private static final long REPORT_TIMEOUT = 120_000;

  final TableName table;
  final String key;
  final int shard;

  private PollAttempt.ResolvedPolicy policy;
  private BatchSchedule schedule;
  private Phase phase = Phase.IDLE;
  private long phaseSince;
  private long dueSince;
  private long nextDue;
  private long reportedRevision;
  private boolean wantedAgain;
  private boolean retrying;
  private @Nullable Instant refreshSeen;

  PollState(
      TableName table,
      String key,
      int shard,
      PollAttempt.ResolvedPolicy policy,
      BatchSchedule schedule,
      long dueSince) {
    this.table = table;
    this.key = key;
    this.shard = shard;
    this.policy = policy;
    this.schedule = schedule;
    this.dueSince = dueSince;
  }

  synchronized PollAttempt.ResolvedPolicy policy() {
    return policy;
  }

  synchronized BatchSchedule schedule() {
    return schedule;
  }

  synchronized void reassign(PollAttempt.ResolvedPolicy policy, BatchSchedule schedule, long now) {
    if (!schedule.equals(this.schedule) && dueSince > now) {
      dueSince = schedule.slotAfter(now);
    }
    this.policy = policy;
    this.schedule = schedule;
  }

  /** When the next poll whose result gets through is, or was, due. */
  synchronized long dueSince() {
    return phase == Phase.READING && !retrying
        ? Math.max(dueSince, phaseSince + READ_ALLOWANCE)
        : dueSince;
  }

  /** Starts a poll, unless one is under way. An urgent one that has to wait is made afterwards. */
  synchronized @Nullable PollAttempt begin(Instant now, boolean urgent, ReadModel model) {
    long millis = now.toEpochMilli();
    if (phase == Phase.READING
        || (phase == Phase.REPORTED && millis - phaseSince < REPORT_TIMEOUT)) {
      wantedAgain |= urgent;
      return null;
    }
    phase = Phase.READING;
    phaseSince = millis;
    wantedAgain = false;
    return new PollAttempt(table, policy, model.table(key).orElse(null), now);
  }

  /** The poll, or its report, had no result, so it is still due. */
  synchronized void abandon() {
    phase = Phase.IDLE;
    retrying = true;
  }

  /** The poll needs no report. Returns whether another is wanted at once. */
  synchronized boolean settle(long nextDue) {
    phase = Phase.IDLE;
    retrying = false;
    dueSince = nextDue;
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

  /** Takes note of a new status. Returns whether a poll is wanted at once. */
  synchronized boolean observe(@Nullable TableStatus status, long now) {
    Instant refresh = status == null ? null : status.refreshRequestedAt();
    boolean refreshed = refresh != null && !refresh.equals(refreshSeen);
    refreshSeen = refresh;
    boolean answered =
        phase == Phase.REPORTED && (status == null || status.revision() != reportedRevision);
    return (answered && settle(Math.max(nextDue, schedule.slotAfter(now)))) || refreshed;
  }
}
