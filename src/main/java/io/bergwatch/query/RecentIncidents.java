package io.bergwatch.query;

import io.bergwatch.kafka.Cluster;
import io.bergwatch.kafka.StoredFormats;
import io.bergwatch.kafka.Topic;
import io.bergwatch.kafka.TopicFollower;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.Transition;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The incidents that changed recently, each as of its last transition. */
public final class RecentIncidents extends TopicFollower {
  /** An incident, and the offset of its last transition. */
  private record Entry(Incident incident, long offset) {}

  /**
   * One step of an incident.
   *
   * @param offset no earlier than the step's own; {@code Long.MAX_VALUE} until it has been read
   */
  public record LastStep(int sequence, long offset) {}

  static final int MAX_INCIDENTS = 5_000;
  private static final Duration MAX_ARRIVAL_DELAY = Duration.ofMinutes(5);

  private final Clock clock;
  private final Map<String, Entry> byId = new LinkedHashMap<>();

  public RecentIncidents(Cluster cluster, Clock clock) {
    // An incident takes two transitions, and each transaction's marker takes an offset too.
    super(cluster, Topic.INCIDENTS, 4L * MAX_INCIDENTS);
    this.clock = clock;
  }

  @Override
  protected void handle(ConsumerRecord<String, byte[]> record) {
    put(StoredFormats.TRANSITION.decode(record.value()), record.offset());
  }

  public synchronized void put(Transition transition, long offset) {
    Incident incident = transition.incident();
    byId.remove(incident.id());
    byId.put(incident.id(), new Entry(incident, offset));
    if (byId.size() > MAX_INCIDENTS) {
      byId.remove(byId.keySet().iterator().next());
    }
  }

  public synchronized Optional<Incident> byId(String id) {
    return Optional.ofNullable(byId.get(id)).map(Entry::incident);
  }

  /** In the order in which they were resolved. */
  public synchronized List<Incident> resolved() {
    return byId.values().stream()
        .map(Entry::incident)
        .filter(incident -> incident.resolvedAt() != null)
        .toList();
  }

  /** The last step of the incident that receivers are to get. A snooze keeps some from them. */
  public synchronized LastStep lastStepOf(Incident incident) {
    Entry entry = byId.get(incident.id());
    boolean snoozed = incident.snoozedUntil() != null;
    LastStep unread = new LastStep(incident.sequence(), Long.MAX_VALUE);
    if (entry != null) {
      Incident read = entry.incident();
      boolean latest =
          read.sequence() >= incident.sequence()
              || (snoozed && Objects.equals(incident.snoozedUntil(), read.snoozedUntil()));
      return latest ? new LastStep(read.sequence(), entry.offset()) : unread;
    }
    // Either its last transition is before the tail, or its opening has not been read yet.
    if (incident.openedAt().isAfter(clock.instant().minus(MAX_ARRIVAL_DELAY))) {
      return unread;
    }
    return new LastStep(
        snoozed ? 1 : incident.sequence(),
        byId.isEmpty() ? -1 : byId.values().iterator().next().offset() - 1);
  }
}
