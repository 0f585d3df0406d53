package io.bergwatch.pipeline.notify;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.Transition;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Where delivery to a receiver resumes, and which incidents were open at that offset. It reads them
 * from the topic, because the read model may be ahead of the offset, or behind it.
 */
final class StartingPoint {
  private static final Logger LOG = Logger.getLogger(StartingPoint.class);

  private final Checkpoint checkpoint;
  private final Map<String, Transition> open = new LinkedHashMap<>();
  private final Set<String> inTopic = new HashSet<>();
  private @Nullable Instant oldestStepAt;
  private boolean newestIsThere;
  private long firstNewOffset = Long.MAX_VALUE;

  private StartingPoint(IncidentLog log, Checkpoint checkpoint) {
    this.checkpoint = checkpoint;
    log.replay(this::take);
  }

  static StartingPoint find(IncidentLog log, String receiver) {
    Checkpoint stored = log.committed().orElseGet(() -> Checkpoint.forNewReceiver(log.end()));
    long end = log.end();
    StartingPoint start = new StartingPoint(log, stored);
    Checkpoint.Mark newest = stored.newest();
    boolean tailLost = newest != null && newest.offset() >= log.beginning() && !start.newestIsThere;
    if (!tailLost && stored.offset() <= end) {
      return start;
    }
    LOG.warnf(
        "The incidents topic has lost its latest records, as after a power cut. Receiver %s will be brought in line with the open incidents.",
        receiver);
    // Steps that were written since the loss have taken the offsets of those that are gone.
    long resume = Math.min(Math.min(stored.offset(), end), start.firstNewOffset);
    return new StartingPoint(
        log, new Checkpoint(resume, newest == null, null, Delivery.State.PENDING));
  }

  private void take(TransitionQueue.Entry entry) {
    Transition step = entry.transition();
    String id = step.incident().id();
    inTopic.add(id);
    oldestStepAt = requireNonNullElse(oldestStepAt, step.at());
    Checkpoint.Mark newest = checkpoint.newest();
    if (newest != null) {
      newestIsThere |= entry.offset() == newest.offset() && step.id().equals(newest.stepId());
      if (step.at().isAfter(newest.latestAt())) {
        firstNewOffset = Math.min(firstNewOffset, entry.offset());
      }
    }
    if (entry.offset() < checkpoint.offset()) {
      open.compute(id, (same, earlier) -> step.step() == Transition.Step.RESOLVED ? null : step);
    }
  }

  Checkpoint checkpoint() {
    return checkpoint;
  }

  /** The last step of each incident that was open at the offset. */
  Collection<Transition> open() {
    return open.values();
  }

  boolean isInTopic(Incident incident) {
    return inTopic.contains(incident.id());
  }

  /** Whether the incident opened before the oldest step that the topic has. */
  boolean isOlderThanTopic(Incident incident) {
    return oldestStepAt == null || incident.openedAt().isBefore(oldestStepAt);
  }
}
