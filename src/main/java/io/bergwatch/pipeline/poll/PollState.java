package io.bergwatch.pipeline.poll;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.TableName;
import io.bergwatch.pipeline.poll.PollAttempt.ResolvedPolicy;
import io.bergwatch.query.ReadModel;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One table on this replica. Nothing here is durable: it only keeps polls of the table from
 * overlapping, and knows whether one is due. Times are epoch milliseconds.
 */
final class PollState {
  private enum Phase {
    IDLE,
    READING,
    /** The read model does not show the event yet, so a poll would start from an old cursor. */
    EVENT_SENT
  }

  /** A first attempt is not overdue for this long, so one slow table does not make a shard late. */
  private static final long READ_GRACE_MILLIS = 90_000;

  /** An event that the read model does not show after this long counts as lost. */
  private static final long EVENT_TIMEOUT_MILLIS = 120_000;

  /** A dropped table is asked for this often, in case the catalog hides it from listings. */
  private static final long MAX_SKIP_MILLIS = 3_600_000;

  final TableName table;
  final String key;
  final int shard;

  private ResolvedPolicy policy;
  private @Nullable Map<String, String> properties;
  private BatchSchedule schedule;
  private Phase phase = Phase.IDLE;
  private long phaseSince;
  private long dueSince;
  private long nextDue;
  private long sentRevision;
  private boolean pollAgain;
  private boolean retrying;
  private boolean unread;
  private boolean assigned = true;
  private @Nullable ManifestJob manifests;
  private long askedAt;
  private @Nullable Instant lastRefreshRequest;

  PollState(
      TableName table,
      String key,
      int shard,
      ResolvedPolicy policy,
      BatchSchedule schedule,
      long dueSince) {
    this.table = table;
    this.key = key;
    this.shard = shard;
    this.policy = policy;
    this.schedule = schedule;
    this.dueSince = dueSince;
    this.askedAt = dueSince;
  }

  /** Whether the table was there at the start, and has had no poll that counts. */
  synchronized boolean unread() {
    return unread;
  }

  synchronized void setUnread(boolean unread) {
    this.unread = unread;
  }

  /** False once the table is excluded, or another replica polls it. */
  synchronized boolean isAssigned() {
    return assigned;
  }

  synchronized void unassign() {
    assigned = false;
  }

  /** Created on first use, since most tables have no rule that needs one. */
  synchronized ManifestJob manifests() {
    if (manifests == null) {
      manifests = new ManifestJob();
    }
    return manifests;
  }

  synchronized ResolvedPolicy policy() {
    return policy;
  }

  /** Those of its last read on this replica; null before the first. */
  synchronized @Nullable Map<String, String> properties() {
    return properties;
  }

  synchronized void adopt(Map<String, String> properties, @Nullable ResolvedPolicy policy) {
    this.properties = properties;
    this.policy = requireNonNullElse(policy, this.policy);
  }

  synchronized BatchSchedule schedule() {
    return schedule;
  }

  synchronized void reassign(ResolvedPolicy policy, BatchSchedule schedule, long now) {
    if (!schedule.equals(this.schedule) && dueSince > now) {
      dueSince = schedule.slotAfter(now);
    }
    this.policy = policy;
    this.schedule = schedule;
  }

  /** When the next successful poll is, or was, due. */
  synchronized long dueSince() {
    return phase == Phase.READING && !retrying
        ? Math.max(dueSince, phaseSince + READ_GRACE_MILLIS)
        : dueSince;
  }

  /** Starts a poll, unless one is running. In that case an urgent poll is made after it. */
  synchronized @Nullable PollAttempt begin(Instant now, boolean urgent, ReadModel model) {
    long millis = now.toEpochMilli();
    if (phase == Phase.READING
        || (phase == Phase.EVENT_SENT && millis - phaseSince < EVENT_TIMEOUT_MILLIS)) {
      pollAgain |= urgent;
      return null;
    }
    phase = Phase.READING;
    phaseSince = millis;
    pollAgain = false;
    return new PollAttempt(table, policy, model.table(key).orElse(null), now);
  }

  /** Whether a poll that can do without a request may, because the last one was made lately. */
  synchronized boolean maySkipRequest(boolean unneeded, long now) {
    boolean skip = unneeded && now - askedAt < MAX_SKIP_MILLIS;
    askedAt = skip ? askedAt : now;
    return skip;
  }

  /** The poll had no result, or its event was lost, so it is still due. */
  synchronized void abort() {
    phase = Phase.IDLE;
    retrying = true;
  }

  /** Ends the poll. Returns whether to poll again at once. */
  synchronized boolean complete(long nextDue) {
    phase = Phase.IDLE;
    retrying = false;
    dueSince = nextDue;
    return pollAgain;
  }

  /** With {@code historyLeft}, the table is polled again as soon as the event is applied. */
  synchronized void eventSent(long revision, boolean historyLeft, long now, long nextDue) {
    phase = Phase.EVENT_SENT;
    phaseSince = now;
    sentRevision = revision;
    pollAgain |= historyLeft;
    this.nextDue = nextDue;
  }

  /** Whether the event that was sent from that revision has yet to show in the read model. */
  synchronized boolean awaitsEvent(long revision) {
    return phase == Phase.EVENT_SENT && sentRevision == revision;
  }

  /** Returns whether to poll at once. */
  synchronized boolean statusChanged(@Nullable TableStatus status, long now) {
    Instant refresh = status == null ? null : status.refreshRequestedAt();
    boolean refreshed = refresh != null && !refresh.equals(lastRefreshRequest);
    lastRefreshRequest = refresh;
    unread &= status == null;
    boolean applied =
        phase == Phase.EVENT_SENT && (status == null || status.revision() != sentRevision);
    return (applied && complete(Math.max(nextDue, schedule.slotAfter(now)))) || refreshed;
  }
}
