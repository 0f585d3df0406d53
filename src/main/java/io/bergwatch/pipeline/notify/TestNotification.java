package io.bergwatch.pipeline.notify;

import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentBuilder;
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

/** A test message, sent as a real one would be but without Kafka and without a second attempt. */
public final class TestNotification {
  private static final TableName TABLE = new TableName("bergwatch", List.of("test"), "trial");

  /** Returns why delivery failed, or empty. An alert that this opens is resolved at once. */
  public static Optional<String> send(ReceiverSettings settings, String baseUrl, Clock clock) {
    Receiver receiver = Receivers.create(settings, baseUrl);
    Instant now = clock.instant();
    Incident open = incident(settings.name(), now);
    List<Message> messages =
        new ArrayList<>(
            receiver.compose(List.of(Transition.opening(now, open)), List.of(open), now));
    if (receiver.tracksOpenIncidents()) {
      Incident resolved =
          open.withSequence(2).withResolvedAt(now).withResolution(Incident.Resolution.RECOVERED);
      Transition resolution =
          new Transition(Transition.Step.RESOLVED, now, resolved, open.routing(), null);
      messages.addAll(receiver.compose(List.of(resolution), List.of(), now));
    }
    for (Message message : messages) {
      if (receiver.send(message, clock.instant()).join() instanceof Reply.Rejection rejection) {
        return Optional.of(rejection.reason());
      }
    }
    return Optional.empty();
  }

  private static Incident incident(String receiver, Instant now) {
    Evidence evidence =
        new FreshnessSignal.MissedDeadline(
            FreshnessClock.DATA, LastChange.Bound.NONE, null, now, 0, 0);
    return IncidentBuilder.builder()
        .id("trial-" + Digest.of(now.toString()))
        .kind(IncidentKind.STALE)
        .table(TABLE)
        .catalog(TABLE.catalog())
        .severity(Severity.INFO)
        .summary("this is a trial from bergwatch test-receiver: nothing is wrong")
        .evidence(evidence)
        .since(now)
        .openedAt(now)
        .receivers(List.of(receiver))
        .sequence(1)
        .actions(List.of())
        .unknownFields(Map.of())
        .build();
  }
}
