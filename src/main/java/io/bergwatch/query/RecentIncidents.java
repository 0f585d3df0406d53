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
import java.util.concurrent.CompletableFuture;

/** The incidents that moved lately, each as its last transition left it. It follows their topic. */
public final class RecentIncidents implements AutoCloseable {
  /** An incident, and where on the topic its last transition lies. */
  private record Entry(Incident incident, long offset) {}

  static final int MOST = 5_000;
  private static final Duration ON_ITS_WAY = Duration.ofMinutes(5);

  private final Clock clock;
  private final TopicFollower follower;
  private final Map<String, Entry> byId = new LinkedHashMap<>();

  /** Nothing connects before {@link #start}. */
  public RecentIncidents(Cluster cluster, Clock clock) {
    this.clock = clock;
    // An incident takes two transitions, and each transaction's marker takes an offset too.
    this.follower =
        new TopicFollower(
            cluster,
            Topic.INCIDENTS,
            4L * MOST,
            record -> put(StoredFormats.TRANSITION.decode(record.value()), record.offset()));
  }

  public void start() {
    follower.start();
  }

  public boolean live() {
    return follower.live();
  }

  public boolean caughtUp() {
    return follower.caughtUp().isDone();
  }

  /** Completes once the tail has been read. Whoever fills this by hand completes it. */
  public CompletableFuture<Void> whenCaughtUp() {
    return follower.caughtUp();
  }

  /** Takes in one record of the incidents topic. */
  public synchronized void put(Transition transition, long offset) {
    Incident incident = transition.incident();
    byId.remove(incident.id());
    byId.put(incident.id(), new Entry(incident, offset));
    if (byId.size() > MOST) {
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
   * has had the news. It is beyond all others while that transition has yet to arrive here.
   */
  public synchronized long offsetOf(Incident incident) {
    Entry entry = byId.get(incident.id());
    if (entry != null) {
      return entry.incident().sequence() >= incident.sequence() ? entry.offset() : Long.MAX_VALUE;
    }
    // Either it moved last before the tail begins, or its opening is on its way.
    boolean justOpened = incident.openedAt().isAfter(clock.instant().minus(ON_ITS_WAY));
    if (justOpened) {
      return Long.MAX_VALUE;
    }
    return byId.isEmpty() ? -1 : byId.values().iterator().next().offset() - 1;
  }

  @Override
  public void close() {
    follower.close();
  }
}
