package io.bergwatch.pipeline.notify;

import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.TableName;
import io.bergwatch.signal.freshness.FreshnessClock;
import io.bergwatch.signal.freshness.FreshnessSignal;
import io.bergwatch.support.text.Digest;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A test message, sent as a real one would be but without Kafka and without a second attempt. */
public final class TestNotification {
  private static final TableName TABLE = new TableName("bergwatch", List.of("test"), "trial");

  private TestNotification() {}

  /** Returns why delivery failed, or empty. An alert that this opens is resolved at once. */
  public static Optional<String> send(ReceiverSettings settings, String baseUrl, Clock clock) {
    Receiver receiver = Receivers.create(settings, baseUrl);
    Instant now = clock.instant();
    Incident open = incident(settings.name(), now, null);
    List<Message> messages =
        new ArrayList<>(
            receiver.compose(List.of(Transition.opening(now, open)), List.of(open), now));
    if (receiver.tracksOpenIncidents()) {
      Incident resolved = incident(settings.name(), now, now);
      Transition resolution =
          new Transition(Transition.Step.RESOLVED, now, resolved, open.routing());
      messages.addAll(receiver.compose(List.of(resolution), List.of(), now));
    }
    for (Message message : messages) {
      if (receiver.send(message, clock.instant()).join() instanceof Reply.Rejection rejection) {
        return Optional.of(rejection.reason());
      }
    }
    return Optional.empty();
  }

  private static Incident incident(String receiver, Instant now, @Nullable Instant resolvedAt) {
    return new Incident(
        "trial-" + Digest.of(now.toString()),
        IncidentKind.STALE,
        TABLE,
        TABLE.catalog(),
        Severity.INFO,
        "this is a trial from bergwatch test-receiver: nothing is wrong",
        new FreshnessSignal.MissedDeadline(
            FreshnessClock.DATA, LastChange.Bound.NONE, null, now, 0, 0),
        now,
        now,
        false,
        null,
        null,
        null,
        List.of(receiver),
        resolvedAt == null ? 1 : 2,
        null,
        null,
        List.of(),
        resolvedAt,
        resolvedAt == null ? null : Incident.Resolution.RECOVERED,
        Map.of());
  }
}
