package io.bergwatch.pipeline.poll;

import static java.util.Objects.requireNonNull;

import io.bergwatch.engine.Monitor;
import io.bergwatch.engine.Outcome;
import io.bergwatch.kafka.Codec;
import io.bergwatch.kafka.PatchedState;
import io.bergwatch.kafka.StoredFormats;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Poll;
import io.bergwatch.model.incident.IncidentView;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.StoredState;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.source.OutageDetector;
import io.bergwatch.source.TablePoller;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.catalog.RateLimiter;
import io.bergwatch.support.json.Json;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes a sample table through the poller, the engine and the codecs, with no I/O. Otherwise the
 * first real incident after a start would wait a second for their classes to load.
 */
public final class WarmUp {
  private final Clock clock;
  private final PollAttempt.ResolvedPolicy policy;
  private final TablePoller poller;

  public WarmUp(Policy policy, Clock clock) {
    this.clock = clock;
    this.policy = new PollAttempt.ResolvedPolicy(policy);
    this.poller =
        new TablePoller(new RateLimiter(1), new SampleCatalog(), new OutageDetector(null), clock);
  }

  /** Returns the sample's incidents, as a receiver would get them. */
  public List<String> run() {
    StoredState first = requireNonNull(poll(null).state());
    PatchedState.NONE.writesFor(first);
    Outcome second = poll(roundTrip(StoredFormats.STATE, first));
    second.changes().forEach(StoredFormats.CHANGE::encode);
    return second.transitions().stream()
        .map(step -> roundTrip(StoredFormats.TRANSITION, step).incident())
        .map(incident -> Json.write(IncidentView.of(incident, "")))
        .toList();
  }

  private Outcome poll(@Nullable StoredState before) {
    TableStatus status =
        before == null ? null : (TableStatus) roundTrip(StoredFormats.STATUS, before.status());
    Instant now = clock.instant();
    TablePoller.Request request =
        new PollAttempt(SampleCatalog.TABLE, policy, status, now).request();
    Lookup lookup = requireNonNull(poller.locate(List.of(request)).get(request.table()));
    Poll poll =
        Poll.of(request.table(), status == null ? 0 : status.revision(), now, now, policy.value());
    Event event = poller.read(request, lookup).toEvent(poll);
    return Monitor.apply(before, roundTrip(StoredFormats.EVENT, event)).orElseThrow();
  }

  private static <T> T roundTrip(Codec<T> codec, T value) {
    return codec.decode(codec.encode(value));
  }
}
