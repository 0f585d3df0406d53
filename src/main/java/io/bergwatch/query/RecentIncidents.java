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
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The incidents that changed recently, each as of its last transition. */
public final class RecentIncidents extends TopicFollower {
  /** An incident, and the offset of its last transition. */
  private record Entry(Incident incident, long offset) {}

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

  /**
   * An offset no earlier than that of the incident's last transition: a receiver that has passed it
   * has been notified. It is {@code Long.MAX_VALUE} until that transition has been read.
   */
  public synchronized long offsetOf(Incident incident) {
    Entry entry = byId.get(incident.id());
    if (entry != null) {
      return entry.incident().sequence() >= incident.sequence() ? entry.offset() : Long.MAX_VALUE;
    }
    // Either its last transition is before the tail, or its opening has not been read yet.
    boolean justOpened = incident.openedAt().isAfter(clock.instant().minus(MAX_ARRIVAL_DELAY));
    if (justOpened) {
      return Long.MAX_VALUE;
    }
    return byId.isEmpty() ? -1 : byId.values().iterator().next().offset() - 1;
  }
}
