package io.bergwatch.pipeline.poll;

import io.bergwatch.model.event.Event;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.table.TableName;
import io.bergwatch.query.ReadModel;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.Lookup;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A poll as the pollers make it, but on the caller's thread and at a time of its choosing. */
public final class OnePoll {
  private OnePoll() {}

  public static Optional<Event.Polled> of(
      Catalog catalog, TableName table, Policy policy, ReadModel model, Instant now) {
    PollAttempt visit =
        new PollAttempt(
            table, new PollAttempt.Resolved(policy), model.table(table).orElse(null), now);
    Lookup lookup = PollAttempt.locate(catalog, List.of(visit)).apply(table);
    return visit.report(visit.read(lookup, catalog), false, model.snoozes(), now);
  }
}
