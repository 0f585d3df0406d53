package io.bergwatch.pipeline.poll;

import io.bergwatch.model.event.Event;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.table.TableName;
import io.bergwatch.query.ReadModel;
import io.bergwatch.source.OutageDetector;
import io.bergwatch.source.PollResult;
import io.bergwatch.source.TablePoller;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.RateLimiter;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/** A poll as the pollers make it, but on the caller's thread and at a time of its choosing. */
public final class OnePoll {
  private OnePoll() {}

  public static Optional<Event.Polled> of(
      Catalog catalog, TableName table, Policy policy, ReadModel model, Instant now) {
    PollAttempt attempt =
        new PollAttempt(
            table, new PollAttempt.ResolvedPolicy(policy), model.table(table).orElse(null), now);
    TablePoller poller =
        new TablePoller(
            new RateLimiter(1e9),
            catalog,
            new OutageDetector(null),
            Clock.fixed(now, ZoneOffset.UTC));
    PollResult result =
        poller.read(attempt.request(), poller.locate(List.of(attempt.request())).get(table));
    PollResult alone =
        new PollResult(result.outcome(), result.observation(), result.problem(), false, 0);
    return attempt.needsEvent(alone, model.snoozes(), now)
        ? Optional.of(alone.toEvent(attempt.poll(model, now)))
        : Optional.empty();
  }
}
