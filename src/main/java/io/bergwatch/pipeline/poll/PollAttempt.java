package io.bergwatch.pipeline.poll;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.event.Poll;
import io.bergwatch.model.manifest.ManifestCursor;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.CatalogStatus;
import io.bergwatch.model.status.Failure;
import io.bergwatch.model.status.Snoozes;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.TableName;
import io.bergwatch.query.ReadModel;
import io.bergwatch.signal.Signals;
import io.bergwatch.signal.drop.DropRule;
import io.bergwatch.source.PollResult;
import io.bergwatch.source.TablePoller;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One poll of one table by the service: what to ask for, and whether the result needs an event.
 *
 * @param status the table's status from before the poll began; null for a table not seen yet
 */
record PollAttempt(
    TableName table, ResolvedPolicy policy, @Nullable TableStatus status, Instant startedAt) {
  /** A policy, with what is derived from it once for all its tables. */
  record ResolvedPolicy(Policy value, String digest, ReadScope scope, boolean readsProperties) {
    ResolvedPolicy(Policy value) {
      this(value, false);
    }

    ResolvedPolicy(Policy value, boolean readsProperties) {
      this(value, value.digest(), Signals.scopeOf(value), readsProperties);
    }
  }

  TablePoller.Request request() {
    TableFacts cursor = status == null ? null : status.facts();
    ReadScope scope = policy.scope();
    boolean reread =
        cursor == null
            || (policy.readsProperties()
                && cursor.iceberg() != null
                && cursor.iceberg().ruleProperties() == null)
            || (policyChanged()
                && (!cursor.branch().equals(scope.branch())
                    || cursor.delta() != null
                    || lacksLastLoad(cursor)
                    || scope.deltaLog() != null));
    return new TablePoller.Request(
        table, scope, cursor, reread ? null : requireNonNull(cursor).tag(), startedAt);
  }

  @Nullable ManifestCursor storedManifests() {
    return status == null ? null : status.manifests();
  }

  /** An earlier release did not record it, and the new rule may go by it. */
  private static boolean lacksLastLoad(TableFacts cursor) {
    return cursor.iceberg() != null && cursor.iceberg().activity().lastLoad() == null;
  }

  /** The circumstances of this poll, as far as the read model knows them. */
  Poll poll(ReadModel model, Instant now) {
    return Poll.of(table, status == null ? 0 : status.revision(), startedAt, now, policy.value())
        .with()
        .snoozedUntil(model.snoozes().until(table, now))
        .expected(model.expectedChanges().latestFor(table).orElse(null))
        .watchedSince(model.catalog(table.catalog()).map(CatalogStatus::watchedSince).orElse(null))
        .besideFirstRelease(model.hasFirstReleaseReplicaAt(now))
        .build();
  }

  /** Whether the table is known to be gone, and missing it again would change nothing. */
  boolean staysDropped(Snoozes snoozes) {
    return status != null
        && status.droppedAt() != null
        && !needsEvent(PollResult.MISSING, snoozes, startedAt);
  }

  /** False if the status is still correct, so an unchanged table causes no write to Kafka. */
  boolean needsEvent(PollResult result, Snoozes snoozes, Instant now) {
    boolean missing = result.isAbsent();
    if (status == null) {
      return !missing || DropRule.of(policy.value()).required();
    }
    boolean failed = result.outcome() == PollResult.Outcome.FAILED;
    return result.observation() != null
        || (result.manifests() != null && result.outcome() == PollResult.Outcome.READ)
        || (!failed && missing != (status.droppedAt() != null))
        || (missing
            && status.recheckAt() == null
            && !status.presenceOrNone().confirmedGone()
            && status.facts() != null)
        || failureDiffers(status.failure(), result)
        || policyChanged()
        || (status.recheckAt() != null && startedAt.isAfter(status.recheckAt()))
        || (status.incidents().withheld()
            && !Objects.equals(status.snoozedUntil(), snoozes.until(table, now)));
  }

  /** Messages are not compared: some carry a request id, and would differ every time. */
  private static boolean failureDiffers(@Nullable Failure known, PollResult result) {
    Problem problem = result.problem();
    if (known == null || problem == null) {
      return known != null || problem != null;
    }
    return known.problem().code() != problem.code()
        || known.widespread() != result.widespread()
        || (known.partial() && result.outcome() == PollResult.Outcome.FAILED);
  }

  private boolean policyChanged() {
    return status != null && !status.policyDigest().equals(policy.digest());
  }
}
